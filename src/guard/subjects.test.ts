import { expect, test } from "vitest";
import { subjectsOf } from "./subjects.js";

test("a rule's subjects are its paths, commands and topics", () => {
  expect(subjectsOf("Run `make lint` before you commit changes to src/billing/")).toEqual({
    paths: ["src/billing/"],
    commands: ["make lint", "git commit"],
    topics: expect.arrayContaining(["lint"]),
  });
});
