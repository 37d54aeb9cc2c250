// The ledger's own suites, with every ledger that they open reached through a server and its client.
import { beforeEach, expect, vi } from "vitest";
import { OPERATIONS } from "./operations.js";
import { ANSWERS } from "./response-schemas.js";

vi.mock("../../test/postgres.js", async (original) => {
  const { STORES, ...rest } = await original();
  // HTTP adds nothing that depends on the store.
  return { ...rest, STORES: STORES.slice(0, 1) };
});

vi.mock("../ledger/open.js", () => ({
  async openLedger(where, { project, principal, root = ".", ...options } = {}) {
    const { served } = await import("../../test/server.js");
    const { ledger } = await (await served({ where, root, ...options })).member("operator:operator", { project });
    return principal ? ledger.as(principal) : ledger;
  },
}));

/** Answers that the OpenAPI document does not describe: parsing would fail, or drop a field. */
const undescribed = [];
for (const [name, operation] of Object.entries(OPERATIONS)) {
  const { run } = operation;
  operation.run = async (...request) => {
    const answer = JSON.parse(JSON.stringify((await run(...request)) ?? null));
    const { data, error } = ANSWERS[name].safeParse(answer);
    try {
      expect(data).toEqual(answer);
    } catch {
      undescribed.push({ name, answer, error });
    }
    return answer;
  };
}
beforeEach(() => () => expect(undescribed.splice(0)).toEqual([]));

await import("../ledger/state.test.js");
await import("../ledger/authority.test.js");
await import("../ledger/effects.test.js");
await import("../ledger/keeping.test.js");
await import("../ledger/archive/archive.test.js");
