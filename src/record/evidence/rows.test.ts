import { expect, test } from "vitest";
import { draws } from "../../../test/draws.js";
import { hasManyRows } from "./rows.js";

const { name, int } = draws();
const lines = (line) => Array.from({ length: 40 }, line).join("\n");

test("lines that have only their length in common are not a log", () => {
  expect(hasManyRows(lines(() => `${name()} ${name()} ${name()} ${name()} ${name()}`))).toBe(false);
});

test("lines that share a word, or are mostly numbers, are one", () => {
  expect(hasManyRows(lines(() => `copied ${name()} ${name()}`))).toBe(true);
  expect(hasManyRows(lines(() => `${name()} ${int(0, 1e6)} ${int(0, 1e6)}`))).toBe(true);
});
