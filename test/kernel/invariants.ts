// What must hold after any move, written from the contract and not from the kernel's own rules.
import { stateAt, statusAt } from "../../src/kernel/validity.js";
import { replay, stateOf, timeAt } from "./world.js";

const isMachine = ({ kind }) => kind === "agent" || kind === "tool";
const ended = (until, now) => until !== undefined && until <= now;

function grantStands(state, id, now) {
  const grant = state.grants.get(id);
  return (
    !!grant && !grant.revoked && !ended(grant.until, now) && (!grant.parent || grantStands(state, grant.parent, now))
  );
}

function holds(state, { kind, id }, right, now) {
  const given = [...state.grants.values()].filter(({ to, rights }) => to === `${kind}:${id}` && rights.includes(right));
  return given.some((grant) => grantStands(state, grant.id, now));
}

/** Walks all the way upstream. With `grants` false, a revocation that this branch has yet to record is let pass. */
function stands(state, row, now, { grants, effects }, depth = 0) {
  if (depth > 10) return false;
  return row.dependsOn.every((on) => {
    if (on.grant) return !grants || grantStands(state, on.grant, now);
    const above = on.entry ? state.entries.get(on.entry) : state.effects.get(on.effect);
    const good = on.entry
      ? above?.status === "current" && above.version === on.version && !ended(above.until, now)
      : effects.includes(above?.state);
    return good && stands(state, above, now, { grants, effects }, depth + 1);
  });
}

function mayWrite(writer, { session, epoch }) {
  if (!writer || writer.phase === "open" || (writer.phase === "prepared" && !writer.session)) return true;
  return writer.phase !== "fenced" && writer.session === session && (epoch ?? writer.epoch) === writer.epoch;
}

function* aboutCommit(world, { principal, proposal, decision: { changes }, world: next }, move) {
  const now = timeAt(world.tick);
  const before = stateOf(world, proposal.branch);
  const after = stateOf(next, proposal.branch);
  const [first] = proposal.operations;
  const { head } = proposal.expect ?? {};
  if (head !== undefined && head !== (before.branch?.head.hash ?? null)) yield "1: a head got a second successor";
  if (move.only && !move.only(before, world.tick)) yield "it committed, and the contract says that it must not";
  if (proposal.follows && !world.outcomes.get(proposal.follows.id)?.waiting) yield "2: a proposal was settled twice";

  const needsGrant = isMachine(principal) || principal.limitedTo;
  if (needsGrant && first?.op === "schedule" && !holds(before, principal, "effect", now))
    yield "4: an effect was scheduled without authority";
  if (needsGrant && first?.op === "grant" && !holds(before, principal, "grant", now))
    yield "4: a grant was made without authority";
  if (principal.limitedTo && changes.source && !holds(before, principal, "read", now))
    yield "8: a branch was read without authority";

  for (const row of changes.effects ?? []) {
    const old = before.effects.get(row.id);
    if (old && first.op === "schedule") yield "5: an effect id was bound twice";
    if (old && old.observed !== row.observed) yield "5: an effect id changed hands";
    if (old?.outcome === "done" && row.state === "pending") yield "5: an effect that was done will run again";
  }
  if (first?.op === "settle" && before.deliveries.get(first.id)?.lease !== first.lease)
    yield "5: settled without the lease";

  const writer = before.branch?.writer;
  const takesUp = first?.step === "activate" && writer?.to === principal.session;
  if (isMachine(principal) && !takesUp && !mayWrite(writer, principal)) yield "6: another than the writer wrote";
  const { session, epoch } = after.branch.writer;
  const fenced = writer?.phase === "fenced";
  if (
    epoch < (writer?.epoch ?? 0) ||
    (session && session !== writer?.session && !fenced && epoch === (writer?.epoch ?? 0))
  ) {
    yield "6: an epoch was reused";
  }

  const rows = (state) => JSON.stringify([state.branch, [...state.entries], [...state.effects], [...state.grants]]);
  const stored = JSON.parse(JSON.stringify(next.logs[proposal.branch]));
  if (rows(replay(stored)) !== rows(next.states[proposal.branch])) yield "7: replay gives another state";

  for (const row of changes.entries ?? []) {
    const old = before.entries.get(row.id);
    if (isMachine(principal) && old?.kind === "rule" && old.author === "human")
      yield "a machine changed a person's rule";
    if (row.status === "current" && row.version === row.seq && world.tombstones.has(row.digest.match(/about \w/)?.[0]))
      yield "erased content came back";
  }
}

function* aboutStart(world, { id, principal, recoverable }) {
  const now = timeAt(world.tick);
  const state = stateOf(world);
  const row = state.effects.get(id);
  const delivery = state.deliveries.get(id);
  if (row?.state !== "pending" || row.observed) return yield "5: an effect started that was not pending";
  if (!stands(state, row, now, { grants: true, effects: ["done"] }))
    yield "5: an effect started on what does not stand";
  if (delivery.lease && (now < delivery.due || !recoverable)) yield "5: an effect started twice";
  // It runs on the authority of whoever last made it pending: its proposer, or a reviewer.
  const sponsor = world.logs.main.findLast(({ changes }) => changes.effects?.some((each) => each.id === id));
  if (isMachine(sponsor.principal)) {
    if (!holds(state, sponsor.principal, "effect", now)) yield "4: an effect started on a fallen grant";
    const then = { ...sponsor.principal, epoch: sponsor.writer?.session && sponsor.writer.epoch };
    if (!mayWrite(state.branch.writer, then)) yield "6: a fenced agent's effect started";
  }
  if (isMachine(principal) && !mayWrite(state.branch.writer, principal)) yield "6: a fenced session started an effect";
  const built = [...state.effects.values()].filter((each) =>
    each.dependsOn.some((on) => on.effect && on.effect === row.compensates),
  );
  if (built.some((each) => each.state === "needs-review")) yield "a compensation ran out of order";
}

function* aboutState(world) {
  const now = timeAt(world.tick);
  const state = stateOf(world);
  for (const row of state.entries.values()) {
    const sound = stands(state, row, now, { grants: false, effects: ["done"] });
    if (statusAt(row, now) === "current" && !sound) yield `entry ${row.id} is current on what does not stand`;
  }
  for (const row of state.effects.values()) {
    const sound = stands(state, row, now, { grants: false, effects: ["done", "pending"] });
    if (["pending", "done"].includes(stateAt(row, undefined, now)) && !sound)
      yield `effect ${row.id} is undoubted on what does not stand`;
    if (row.state === "pending" && !state.deliveries.has(row.id)) yield `effect ${row.id} is lost`;
  }
  for (const grant of state.grants.values()) {
    const parent = state.grants.get(grant.parent);
    if (parent?.revoked && !grant.revoked) yield "4: a grant outlived its parent";
    if (parent && grant.rights.some((right) => !parent.rights.includes(right)))
      yield "4: a grant is wider than its parent";
  }
}

/** Everything that one move broke. Numbers are those of the invariants in docs/ledger.md. */
export function violations(world, move, result) {
  const { proposal, decision, started, world: next } = result;
  const found = [];
  if (decision && world.outcomes.has(proposal.id) && next !== world) found.push("2: an id got a second disposition");
  if (decision?.changes) found.push(...aboutCommit(world, result, move));
  else if (decision && (next.states !== world.states || next.deliveries !== world.deliveries))
    found.push("3: a non-commit changed state");
  if (decision && move.refusal && decision.disposition !== move.refusal) found.push(`it was not a ${move.refusal}`);
  if (started) found.push(...aboutStart(world, started));
  if (next !== world) found.push(...aboutState(next));
  return found;
}
