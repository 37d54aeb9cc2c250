import { resolve } from "node:path";
import { HeldoverError } from "../error.js";
import type { Evidence, Operation, Review, Schedule, WriterStep } from "../kernel/proposal.js";
import type { Dependency, EntryKind, Writer } from "../kernel/state.js";
import type { Branch, EffectOptions, EntryOptions, Support } from "./branch.js";
import type { Effect, Entry, Outcome } from "./data.js";
import { handlerOf } from "./dispatch.js";
import { hashFile } from "./hash-file.js";
import { newId } from "./ids.js";
import type { LedgerCore } from "./ledger.js";
import { idFromArguments, once } from "./once.js";
import { ProposalError } from "./proposal-error.js";

function dependency(on: Support): Dependency {
  if (typeof on === "string") return { entry: on };
  if (typeof on !== "object" || !on || !("id" in on)) return on;
  if ("rights" in on) return { grant: on.id };
  return "status" in on ? { entry: on.id, version: on.version } : { effect: on.id };
}

const malformed = (message: string) => new HeldoverError("malformed", message);

/** `entry(id)` gives undefined for an unknown id, and that is easily passed on. */
function idOf(item: { readonly id: string } | string): string {
  const id = typeof item === "string" ? item : item?.id;
  if (id === undefined) throw malformed(`An entry, an effect or an id is needed here, and this is ${typeof item}.`);
  return id;
}

function listed<T>(option: string, list: readonly T[] | undefined): readonly T[] | undefined {
  if (list === undefined || Array.isArray(list)) return list;
  throw malformed(`${option} must be an array, even of one.`);
}

async function fileEvidence(given: string): Promise<Evidence> {
  const path = resolve(given);
  const sha256 = await hashFile(path);
  if (!sha256) throw new HeldoverError("unreadable", `${path} is not a file that can be read.`);
  return { kind: "file", path, sha256 };
}

function scheduling(type: string, payload: unknown, { id = newId(), dependsOn, ...rest }: EffectOptions): Schedule {
  return { op: "schedule", id, type, payload, dependsOn: listed("dependsOn", dependsOn)?.map(dependency), ...rest };
}

/** The steps from wherever a handoff stands to `to` being the writer. */
function stepsTo(to: string, phase: Writer["phase"]): WriterStep[] {
  const step = (name: "abort" | "fence" | "activate"): WriterStep => ({ op: "writer", step: name });
  if (phase === "fenced") return [{ op: "writer", step: "retarget", to }, step("activate")];
  const whole: WriterStep[] = [{ op: "writer", step: "prepare", to }, step("fence"), step("activate")];
  return phase === "prepared" ? [step("abort"), ...whole] : whole;
}

export function branchOver(ledger: LedgerCore, branch: string): Branch {
  /** What a commit has just written. Only a principal that may write without reading finds nothing. */
  function written<T>(item: T | undefined, id: string): T {
    if (item !== undefined) return item;
    throw new HeldoverError("forbidden", `${id} was committed, but this principal may not read it back.`);
  }

  const putter =
    (kind: EntryKind) =>
    async (text: string, options: EntryOptions = {}): Promise<Entry> => {
      const { replaces, dependsOn, files, until, evidence, ...rest } = options;
      if (replaces !== undefined && typeof replaces !== "object" && options.id === undefined) {
        throw malformed("replaces must be the entry as you read it, or its version together with id.");
      }
      const hashed = files && (await Promise.all(listed("files", files)?.map(fileEvidence) ?? []));
      const id = options.id ?? (typeof replaces === "object" ? idOf(replaces) : newId());
      await self.commit([
        {
          ...rest,
          op: "put",
          id,
          kind,
          text,
          dependsOn: listed("dependsOn", dependsOn)?.map(dependency),
          evidence: hashed ? [...(listed("evidence", evidence) ?? []), ...hashed] : evidence,
          until: until instanceof Date ? (until.toJSON() ?? "") : until,
          replaces: typeof replaces === "object" ? replaces.version : replaces,
        },
      ]);
      return written(await self.entry(id), id);
    };

  /** A bare id is an entry's, unless only an effect has it. */
  async function named(item: Entry | Effect | string): Promise<{ entry: string } | { effect: string }> {
    const id = idOf(item);
    const isEffect = typeof item === "string" ? !(await self.entry(id)) && (await self.effect(id)) : "state" in item;
    return isEffect ? { effect: id } : { entry: id };
  }

  function following(outcome: Outcome) {
    if (!outcome?.receipt) throw malformed("A proposal is needed here, as `branch.waiting()` lists them.");
    return { follows: { id: outcome.receipt.id, by: outcome.receipt.by } };
  }

  const self: Branch = {
    id: branch,
    fact: putter("fact"),
    decision: putter("decision"),
    rule: putter("rule"),
    task: putter("task"),
    async schedule(type, payload, options = {}) {
      const op = scheduling(type, payload, options);
      await self.commit([op]);
      return written(await self.effect(op.id), op.id);
    },
    async once({ type, payload, leaseMs, id = idFromArguments(branch, type, payload), ...options }, run) {
      const handler = handlerOf(type, run);
      return (await once(ledger, branch, scheduling(type, payload, { ...options, id }), handler, leaseMs)) as never;
    },
    async retract(entry, reason) {
      const id = idOf(entry);
      if (typeof entry !== "string" && "state" in entry) {
        throw malformed(`${id} is an effect, which cannot be retracted. Review it, with "cancel" or "compensate".`);
      }
      const version = typeof entry === "string" ? undefined : entry.version;
      await self.commit([{ op: "retract", id, version, reason }]);
      return self.impact(entry);
    },
    async review(item, verdict, options) {
      return self.commit([{ op: "review", ...(await named(item)), verdict, ...options } as Review]);
    },
    async approve(outcome) {
      const { follows } = following(outcome);
      const { receipt, proposal } = outcome;
      if (!proposal) throw new HeldoverError("not-waiting", `Proposal ${receipt.id} is not waiting for approval.`);
      const author = receipt.by.slice(0, receipt.by.indexOf(":")) as Entry["author"];
      // The approver's word takes the place of evidence that could not be had.
      const vouched = receipt.disposition === "defer" ? { evidence: undefined } : {};
      const operations = proposal.operations.map((op) => (op.op === "put" ? { author, ...op, ...vouched } : op));
      return self.commit(operations, { follows, expect: proposal.expect });
    },
    dismiss: async (outcome) => self.commit([], following(outcome)),
    async handOver(session) {
      for (;;) {
        const { writer, head } = (await self.state()) ?? {};
        if (writer?.phase === "active" && writer.session === session) return writer.epoch;
        const steps = stepsTo(session, writer?.phase ?? "open");
        const offered = writer?.phase === "fenced" && writer.to === session;
        const receipt = await self.propose(offered ? steps.slice(1) : steps, { expect: { head: head?.hash ?? null } });
        if (receipt.disposition === "commit") return (writer?.epoch ?? 0) + (writer?.phase === "fenced" ? 0 : 1);
        // Someone committed meanwhile, so look again. A principal that cannot see the head would look for ever.
        if (receipt.check !== "head" || receipt.head === null) throw new ProposalError(receipt);
      }
    },
    async fork(id, { at } = {}) {
      const fork = branchOver(ledger, id);
      await fork.commit([{ op: "fork", branch, at }]);
      return fork;
    },
    restore: (from) => self.commit([{ op: "restore", ...from }]),
    async migrate(from, to, convert) {
      const old = (await self.entries({ statuses: ["current", "suspect"] })).filter(({ schema }) => schema === from);
      const operations = old.map((entry): Operation => {
        return { op: "migrate", id: entry.id, version: entry.version, schema: to, data: convert(entry.data, entry) };
      });
      if (operations.length > 0) await self.commit(operations);
      return operations.length;
    },
    refresh: () => ledger.refresh({ branch }),
    propose: (operations, { id = newId(), ...rest } = {}) => ledger.propose({ id, branch, operations, ...rest }),
    async commit(operations, options) {
      const receipt = await self.propose(operations, options);
      if (receipt.disposition !== "commit") throw new ProposalError(receipt);
      return receipt;
    },
    state: async () => (await ledger.branches({ ids: [branch] }))[0],
    entry: async (id) => (await ledger.entries({ branch, ids: [id] }))[0],
    effect: async (id) => (await ledger.effects({ branch, ids: [id] }))[0],
    entries: (query) => ledger.entries({ ...query, branch }),
    effects: (query) => ledger.effects({ ...query, branch }),
    waiting: () => ledger.outcomes({ branch, waiting: true }),
    why: async (item) => ledger.why({ branch, ...(await named(item)) }),
    impact: async (entry) => ledger.impact({ branch, entry: idOf(entry) }),
  };
  return self;
}
