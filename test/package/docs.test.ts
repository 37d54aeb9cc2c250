import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { marked } from "marked";
import { describe, expect, test } from "vitest";
import manifest from "../../package.json" with { type: "json" };
import { program } from "../../src/cli/program.js";
import { commandsOf } from "../../src/shell/commands.js";
import { hasTypes, ROOT, typeErrors } from "./built.js";

const PAGES = [...readdirSync(ROOT), ...readdirSync(join(ROOT, "docs")).map((name) => `docs/${name}`)].filter((path) =>
  path.endsWith(".md"),
);
const textOf = (page) => readFileSync(join(ROOT, page), "utf8");

function tokensOf(page, ...types) {
  const found = [];
  marked.walkTokens(marked.lexer(textOf(page)), (token) => void (types.includes(token.type) && found.push(token)));
  return found;
}

const blocksOf = (page, language) => tokensOf(page, "code").filter(({ lang }) => language.test(lang ?? ""));

/** As GitHub names a heading. */
const anchorsOf = (page) =>
  tokensOf(page, "heading").map(({ text }) =>
    text
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, "")
      .replaceAll(" ", "-"),
  );

const tree = await program();

/** What is wrong with the words after `heldover`, if anything. */
function misuse(words) {
  let command = tree;
  const options = [...tree.createHelp().visibleOptions(tree)];
  for (let at = 0; at < words.length && words[at] !== "--"; at++) {
    const word = words[at];
    if (/^--?[a-z]/i.test(word)) {
      const option = options.findLast(({ long, short }) => [long, short].includes(word.split("=")[0]));
      if (!option) return `${command.name()} has no ${word}`;
      if (!option.required || word.includes("=")) continue;
      const value = words[++at];
      if (option.argChoices && !option.argChoices.includes(value)) return `${word} cannot be ${value}`;
    } else if (command.commands.length > 0) {
      const inner = command.commands.find((each) => each.name() === word);
      if (!inner) return `${command.name()} has no command ${word}`;
      command = inner;
      options.push(...command.options);
    }
  }
  return undefined;
}

test("the check of command lines refuses what the command would", () => {
  const lines = [
    "handof",
    "handoff --bugdet 9",
    "handoff --as poem",
    "rules lst",
    "handoff - --budget 9 --as progress",
  ];
  expect(lines.map((line) => misuse(line.split(" ")) !== undefined)).toEqual([true, true, true, true, false]);
});

describe.each(PAGES)("%s", (page) => {
  test("its shell examples name real commands, flags and scripts", () => {
    const commands = blocksOf(page, /^(?:sh|bash)$/).flatMap(({ text }) => commandsOf(text));
    const faults = commands.map(({ program, args }) => {
      if (program === "heldover") return misuse(args);
      return (
        program === "npm" && args[0] === "run" && !(args[1] in manifest.scripts) && `there is no script ${args[1]}`
      );
    });
    expect(faults.filter(Boolean)).toEqual([]);
  });

  test("its relative links lead somewhere", () => {
    const links = tokensOf(page, "link", "image").map(({ href }) => href);
    const broken = links.filter((href) => {
      if (/^[a-z]+:/.test(href)) return false;
      const [path, anchor] = href.split("#");
      const target = path ? join(dirname(page), path) : page;
      return !existsSync(join(ROOT, target)) || (anchor && !anchorsOf(target).includes(anchor));
    });
    expect(broken).toEqual([]);
  });
});

test.runIf(hasTypes())("every TypeScript example compiles against the built package", () => {
  const examples = PAGES.flatMap((page) =>
    blocksOf(page, /^(?:ts|typescript)$/).map(({ raw, text }, n) => {
      // Blank lines in front, so that an error's line is the page's.
      const before = textOf(page).slice(0, textOf(page).indexOf(raw)).replace(/[^\n]/g, "");
      return [join(ROOT, `${page}.${n + 1}.ts`), `${before}\n${text}`];
    }),
  );
  const wrong = [join(ROOT, "wrong.ts"), 'import { createHandoff } from "heldover"; createHandoff(7);'];
  expect(examples.length).toBeGreaterThan(0);
  expect(typeErrors(Object.fromEntries([...examples, wrong]))).toEqual([
    expect.stringMatching(/^wrong.ts:1: Argument/),
  ]);
});
