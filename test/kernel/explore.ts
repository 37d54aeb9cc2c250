import { violations } from "./invariants.js";
import { MOVES, proposalFor } from "./moves.js";
import { claim, EMPTY, fingerprint, propose, refresh, stateOf, upkeep } from "./world.js";

const LAST_TICK = 2;
const NO_HASH = "0".repeat(64);

export function play(world, move) {
  const state = stateOf(world);
  if (move.tick) return { world: world.tick < LAST_TICK ? { ...world, tick: world.tick + 1 } : world };
  if (move.refresh) return refresh(world);
  if (move.start) return claim(world, move.principal, move.start, move.recoverable ?? false);
  if (move.settle) {
    const lease = state.deliveries.get(move.settle)?.lease ?? "none";
    return upkeep(world, [{ op: "settle", id: move.settle, lease, outcome: move.outcome }]);
  }
  if (move.forget) {
    const rows = (world.logs.main ?? [])
      .flatMap(({ changes }) => changes.entries ?? [])
      .filter(({ id }) => id === move.forget);
    const digests = rows.map(({ digest }) => digest).filter((digest) => !state.erased.has(digest));
    if (digests.length === 0) return { world };
    const erased = upkeep(world, [{ op: "erase", keys: [`entry:${move.forget}`], digests }]);
    return { ...erased, world: { ...erased.world, tombstones: new Set([`about ${move.forget}`]) } };
  }
  const view = { entries: state.entries, head: state.branch?.head.hash ?? NO_HASH, firstHead: "hash 1" };
  return propose(world, move.principal, proposalFor(move, view));
}

/** So that a decision that wrote to the state before it would throw. */
function freeze(world) {
  for (const { entries, effects, grants } of Object.values(world.states)) {
    for (const map of [entries, effects, grants]) {
      for (const row of map.values()) Object.freeze(row);
      Object.assign(map, { set: undefined, delete: undefined });
    }
  }
  return world;
}

/**
 * Tries every move in every state that `depth` moves can reach, and throws at the first violation. Wherever a check fires,
 * the move is also played without that check: `caught` gathers the checks whose absence then broke an invariant.
 */
export function explore({ after, moves, depth }, caught = new Map()) {
  const start = after.reduce((world, name) => play(world, MOVES[name]).world, EMPTY);
  const seen = new Set([fingerprint(start)]);
  let level = [{ world: start, path: after }];
  let transitions = 0;
  let reached = 0;
  for (; reached < depth && level.length > 0; reached++) {
    const next = [];
    for (const { world, path } of level) {
      freeze(world);
      for (const name of moves) {
        const move = MOVES[name];
        const result = play(world, move);
        transitions++;
        const [broken] = violations(world, move, result);
        if (broken) throw new Error(`${broken}, after: ${[...path, name].join(" > ")}`);
        for (const code of (result.codes ?? []).filter((each) => !caught.has(each))) {
          const [missed] = violations(world, move, result.without(code));
          if (missed) caught.set(code, missed);
        }
        if (result.world === world) continue;
        const size = seen.size;
        if (seen.add(fingerprint(result.world)).size > size) next.push({ world: result.world, path: [...path, name] });
      }
    }
    level = next;
  }
  return { states: seen.size, transitions, depth: reached, complete: level.length === 0 };
}
