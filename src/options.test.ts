import { expect, test } from "vitest";
import { atLeast, checkOptions, required, TEXT } from "./options.js";

const check = (options) => checkOptions("send", options, { to: required(TEXT), tries: atLeast(1) });

test("an option that is undefined counts as left out", () => {
  expect(() => check({ to: "a", tries: undefined, other: undefined })).not.toThrow();
});

test.each([
  [null, "send's options must be an object. It is null."],
  [{}, "send's `to` must be a string. It is undefined."],
  [{ to: Promise.resolve("a") }, "It is a promise, which needs `await`."],
  [{ to: "a", tries: "3" }, 'send\'s `tries` must be a number, at least 1. It is "3".'],
  [{ to: "a", tries: Number.NaN }, "It is NaN."],
  [{ to: "a", tries: "postgres://me:secret@db" }, "It is a longer string."],
  [{ to: "a", trys: 3 }, "send has no option `trys`. It takes: to, tries."],
])("%o is refused with its cause", (options, message) => {
  expect(() => check(options)).toThrow(message);
});
