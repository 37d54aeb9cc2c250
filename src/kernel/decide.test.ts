import { expect, test } from "vitest";
import { explore } from "../../test/kernel/explore.js";
import { SCENES } from "../../test/kernel/moves.js";
import { EMPTY, propose } from "../../test/kernel/world.js";
import { OBSTACLES } from "./delivery.js";
import { FAULTS } from "./faults.js";

test("no sequence of moves within the bound breaks an invariant, and one does as soon as any one check is removed", () => {
  const caught = new Map();
  for (const scene of SCENES) explore(scene, caught);
  expect([...caught.keys()].sort()).toEqual(["id", ...Object.keys(FAULTS), ...OBSTACLES].sort());
});

test("of several faults, a permanent one decides before missing evidence, and the earliest check first", () => {
  const missing = { op: "put", id: "a", kind: "fact", text: "a", evidence: [{ kind: "verifier", name: "absent" }] };
  const unauthorised = { op: "schedule", id: "x", type: "pay" };
  const unfounded = { ...missing, id: "b", dependsOn: [{ entry: "nothing" }] };
  const decided = (...operations) => {
    const { decision } = propose(EMPTY, { kind: "agent", id: "a" }, { id: "fresh", branch: "main", operations });
    return `${decision.disposition} ${decision.check}`;
  };
  expect(decided(missing)).toBe("defer evidence");
  expect(decided(missing, { op: "retract", id: "nothing" })).toBe("reject well-formed");
  expect(decided(missing, { op: "retract", id: "nothing" }, unauthorised)).toBe("reject authority");
  expect(decided(unauthorised, unfounded)).toBe("reject freshness");
});
