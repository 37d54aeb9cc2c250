import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { mask } from "../mask.js";

const casesIn = (name) =>
  readFileSync(new URL(`fixtures/${name}`, import.meta.url), "utf8")
    .split("\n")
    .filter((line) => line && !line.startsWith("# "))
    .map((line) => line.replaceAll("⏎", "\n"));

const UPPER = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";
const DIGITS = "0123456789";
const ALPHANUMERIC = UPPER + UPPER.toLowerCase() + DIGITS;
const WORDS = ["Lantern", "Walrus", "Quince", "Orchard"];
const ALPHABETS = {
  a: ALPHANUMERIC,
  l: UPPER.toLowerCase() + DIGITS,
  b: `${ALPHANUMERIC}+/`,
  d: DIGITS,
  h: `${DIGITS}abcdef`,
  u: UPPER + DIGITS,
};

/** Every value is drawn from a hash of its place, so none is real and the repository holds none. */
function drawn(kind, seed) {
  const noise = (alphabet, length) =>
    [...createHash("shake256", { outputLength: length }).update(`${seed} ${length}`).digest()]
      .map((byte) => alphabet[byte % alphabet.length])
      .join("");
  const word = ["lantern", "walrusmilk", "quinceorchard"][noise("012", 1)];
  const named = {
    esc: "\x1b",
    key: "PRIVATE KEY",
    word,
    phrase: [WORDS.join(""), ...["", "-", "_"].map((mark) => WORDS.join(mark).toLowerCase())][noise("0123", 3)[0]],
    pw: [`${word}${noise(DIGITS, 2)}`, `Madeup${noise(DIGITS, 4)}!`, `${noise(ALPHANUMERIC, 11)}7`][noise("012", 2)[0]],
    odd: `${noise(ALPHANUMERIC, 4)}${noise("#!%^*(/?", 2)}${noise(ALPHANUMERIC, 6)}4`,
    uuid: noise(ALPHABETS.h, 32).replace(/(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-"),
  };
  return named[kind] ?? noise(ALPHABETS[kind[0]], Number(kind.slice(1)));
}

const DRAWS = 5;

test.each(casesIn("credentials.txt"))("masks %j", (shape) => {
  for (let draw = 0; draw < DRAWS; draw++) {
    const filled = shape.replace(/«(\w+)»/g, (_, kind, at) => drawn(kind, `${shape} ${at} ${draw}`));
    const [before, secret, after] = filled.split(/[⟦⟧]/);
    const masked = mask(before + secret + after);
    // No five characters of it are left, unless the text around it has them too.
    const pieces = Array.from({ length: secret.length - 4 }, (_, i) => secret.slice(i, i + 5));
    expect(
      pieces.filter((piece) => masked.includes(piece) && !(before + after).includes(piece)),
      masked,
    ).toEqual([]);
    expect(mask(masked)).toBe(masked);
  }
});

test.each(casesIn("ordinary.txt"))("leaves %j alone", (text) => {
  expect(mask(text)).toBe(text);
});
