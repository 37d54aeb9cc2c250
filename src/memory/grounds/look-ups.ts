// A tool that the application names in `facts` keeps one fact for each key up to date.
import { HeldoverError } from "../../error.js";
import type { Operation, Put } from "../../kernel/proposal.js";
import { canonical } from "../../ledger/canonical-json.js";
import { newId } from "../../ledger/ids.js";
import type { Entry } from "../../ledger/results.js";
import { checkArgument, TEXT } from "../../options.js";
import { callText } from "../../record/work/effects.js";
import { clip } from "../../text/cut.js";
import { code } from "../../text/markdown.js";
import { digest } from "../../transcript/digest.js";
import { fields, printed, unpacked } from "../../transcript/json.js";
import { mask, maskValue } from "../../transcript/mask.js";
import { isError } from "../calls/failure.js";
import type { ToolCall } from "../memory.js";
import type { FactOptions, Settings } from "../settings.js";
import type { Trace } from "../trace.js";
import { asAgent, later, refusal } from "../writer.js";

const LONGEST = { call: 120, text: 300, value: 20_000 };
const ROUNDS = 20;

export function factOptions({ facts }: Pick<Settings, "facts">, tool: string): FactOptions | undefined {
  return Object.hasOwn(facts, tool) ? facts[tool] : undefined;
}

export async function factKey(options: FactOptions, { tool, input }: ToolCall): Promise<string> {
  const key = await options.key(input);
  checkArgument(`What \`facts.${tool}.key\` returns`, key, TEXT);
  return key;
}

/** The digest of the value that a look-up gave, if the entry came from one. */
const valueIn = (entry: Entry | undefined): unknown => fields(entry?.data).digest;

/** The order of an object's fields is no change. */
const digestOf = (value: unknown): string => digest(canonical([maskValue(unpacked(printed(value)))]));

const partThatMatters = async ({ value }: FactOptions, { input }: ToolCall, result: unknown): Promise<unknown> =>
  value ? value(result, input) : result;

/** Whether a result, as the archive has it, says what the fact says now. */
export async function agrees(options: FactOptions, call: ToolCall, text: string, fact: Entry): Promise<boolean> {
  // The archive cannot tell whether the tool returned JSON or its text, and `value` was written for one of them.
  const readings = [async () => JSON.parse(text), async () => text];
  const values = await Promise.allSettled(readings.map(async (read) => partThatMatters(options, call, await read())));
  return values.some((each) => each.status === "fulfilled" && digestOf(each.value) === valueIn(fact));
}

function putOf(id: string, { tool, input }: ToolCall, value: unknown, until: string | undefined): Put {
  const text = printed(value);
  return {
    op: "put",
    id,
    kind: "fact",
    text: `${code(callText(tool, input, LONGEST.call))} gave ${clip(mask(text), LONGEST.text) || "nothing"}`,
    data: { digest: digestOf(value), ...(text.length <= LONGEST.value && { value: unpacked(text) }) },
    until,
  };
}

export function openLookUps(settings: Settings, trace: Trace) {
  const { ledger, conversation: branch, agent } = settings;
  const agents = asAgent(settings);

  /** What a look-up does to the fact as it stands, and whether that takes the application's own authority. */
  async function changeTo(old: Entry | undefined, put: Put): Promise<Operation | undefined> {
    if (!old || old.erased) return put;
    const { id, version, status, author } = old;
    const value = fields(put.data).digest;
    if (author === "tool" && status === "current" && valueIn(old) === value) {
      const lasts = put.until !== undefined && old.until !== undefined && put.until > old.until;
      return lasts ? { op: "renew", id, version, until: put.until } : undefined;
    }
    const ended = status === "retracted" || status === "superseded";
    // A person who retracted or corrected the fact has heard this answer already. Hearing it again changes nothing.
    if (ended || author === "human" || author === "operator") {
      const lastSeen = (await ledger.history({ branch, entry: id })).findLast(valueIn);
      if (valueIn(lastSeen) === value) return undefined;
    }
    return { ...put, replaces: version, ...(ended && { revives: true, author: "tool" }) };
  }

  return async (call: ToolCall, result: unknown): Promise<void> => {
    const options = factOptions(settings, call.tool);
    if (!options || isError(result)) return;
    const id = await factKey(options, call);
    const value = await partThatMatters(options, call, result);
    for (let round = 0; round < ROUNDS; round++) {
      const [old] = await ledger.entries({ branch, ids: [id] });
      const operation = await changeTo(old, putOf(id, call, value, later(settings, options.ttlMs)));
      if (!operation) return;
      const revives = operation.op === "put" && operation.revives;
      const isAsked = (await ledger.outcomes({ branch, waiting: true })).some(({ proposal }) =>
        proposal?.operations.some((op) => op.op === "put" && operation.op === "put" && op.text === operation.text),
      );
      if (isAsked) return;
      const receipt = await (revives ? ledger : agents).propose({ id: newId(), branch, operations: [operation] });
      trace.receipt(receipt);
      // An agent that has handed the conversation over may still read. A person's fact changes only with their consent.
      if (receipt.disposition !== "reject" || receipt.check === "writer" || receipt.code === "content-erased") return;
      if (receipt.check !== "head" && receipt.code !== "wrong-state") throw refusal(agent, receipt);
    }
    throw new HeldoverError("contended", `Other processes keep changing the fact ${id}.`);
  };
}
