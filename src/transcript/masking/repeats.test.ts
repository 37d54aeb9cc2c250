import { describe, expect, test } from "vitest";
import { sessionId, workplace } from "../../../test/branch.js";
import { STORES } from "../../../test/postgres.js";
import { session } from "../../../test/session.js";
import { createHandoff } from "../../handoff/create-handoff.js";
import { mask, masksMoreOf, maskValue } from "../mask.js";

const A = sessionId(1);
const PASSWORD = ["madeup", "lantern", 42].join("");
const shown = () =>
  session({ id: A })
    .user("Fix the import.")
    .run("cat .env", { output: `DB_USER=postgres\nDB_PASSWORD=${PASSWORD}\nADMIN_PASSWORD=postgres` });
const repeated = () =>
  shown()
    .user(`Never paste ${PASSWORD} into the postgres logs.`)
    .run(`./import ${PASSWORD}`, { exit: 1, output: `Error: ${PASSWORD} was refused` });

test("a secret is masked all through the text or the value that names it", () => {
  expect(mask(`./import ${PASSWORD}\nPGPASSWORD=${PASSWORD}`)).toBe("./import [masked]\nPGPASSWORD=[masked]");
  expect(maskValue({ password: PASSWORD, log: `tried ${PASSWORD}.` }).log).toBe("tried [masked].");
});

test("a word that was only guessed to be a password is not masked elsewhere", () => {
  expect(mask("sign in as ann with lantern42\nssh lantern42")).toBe("sign in as ann with [masked]\nssh lantern42");
});

test("a secret in hexadecimal is not looked for inside a longer hash", () => {
  const hex = "0a1b".repeat(8);
  expect(mask(`API_KEY=${hex}\nuses: action@3e5f45b2${hex}`)).toBe(`API_KEY=[masked]\nuses: action@3e5f45b2${hex}`);
});

test("a handoff masks a secret that comes again without its name, but not a word that was once one", async () => {
  const { text, record } = await createHandoff(repeated());
  expect(text).toContain("Never paste [masked] into the postgres logs.");
  expect(JSON.stringify(record)).not.toContain(PASSWORD);
});

describe.each(STORES)("$name", ({ create }) => {
  test("a later capture and an agent's fact mask it too", async () => {
    const { ledger, capture, handoff } = await workplace(await create());
    await capture(shown());
    await capture(repeated());
    const agent = ledger.as({ kind: "agent", id: "mcp", session: A }).branch(A);
    await agent.fact(`The import takes ${PASSWORD}`).catch(() => {});
    expect(await handoff(A)).toContain("The import takes [masked]");
    expect(await handoff(A)).not.toContain(PASSWORD);
    expect(JSON.stringify(await ledger.archive.read({ branch: A }))).not.toContain(PASSWORD);
  });
});

test("a text is known again though less of it is masked", () => {
  expect(masksMoreOf("try [masked] or [masked]", "try a1 or [masked]")).toBe(true);
  expect(masksMoreOf("try [masked] now", "try a1 later")).toBe(false);
});
