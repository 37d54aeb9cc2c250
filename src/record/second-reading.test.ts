import { expect, test } from "vitest";
import { session } from "../../test/session.js";
import { createHandoff } from "../handoff/create-handoff.js";

// Model-written asides, too unsure by their words alone to be asserted.
const ASIDES = [
  "the staging box has no docker on it",
  "we squash on merge",
  "those screenshots belong in the wiki",
  "my colleague reads these changelogs too",
];
const asked = (aside) => session().user("Fix the export.").edit("export.ts").agent("Fixed.").user(aside);
const noted = (talk) =>
  talk.edit("/home/me/.claude/projects/shop/memory/MEMORY.md").agent("Understood. Noted, and saved to memory.");
const exactOf = async (talk) => (await createHandoff(talk)).record.exact;
const assertedIn = ({ rules, decisions }) => [...rules, ...decisions.filter(({ goAhead }) => !goAhead)];

test.each(ASIDES)("%j counts for more when the agent writes it down than when it explains", async (aside) => {
  const scoreOf = async (talk) => (await exactOf(talk)).said.at(-1).keeps[0].score;
  const explained = await scoreOf(asked(aside).agent("It comes from the second loop."));
  expect(await scoreOf(noted(asked(aside)))).toBeGreaterThan(explained + 0.05);
});

test("an aside that the agent writes down is asserted, and stays with this work", async () => {
  const aside = "we squash on merge";
  expect(assertedIn(await exactOf(asked(aside)))).toEqual([]);
  expect(assertedIn(await exactOf(noted(asked(aside))))).toMatchObject([{ text: aside }]);
  expect((await exactOf(noted(asked(aside)))).rules.filter(({ holds }) => holds === "lasting")).toEqual([]);
});

test("nothing that the agent does takes a rule back, or makes one twice", async () => {
  const rule = "I'd rather have small commits than one big one";
  for (const talk of [asked(rule).agent("It comes from the second loop."), noted(noted(asked(rule)))])
    expect(assertedIn(await exactOf(talk))).toMatchObject([{ text: rule }]);
});

test("what the agent does for a later message says nothing of an earlier one", async () => {
  const talk = asked("we squash on merge").agent("It comes from the second loop.").user("thanks, now fix the import");
  expect(assertedIn(await exactOf(noted(talk))).map(({ text }) => text)).not.toContain("we squash on merge");
});
