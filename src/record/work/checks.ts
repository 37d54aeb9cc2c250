import type { ShellCommand } from "../../shell/commands.js";
import { clip, firstLines, lastLines, oneLine } from "../../text/cut.js";
import { longRegex } from "../../text/long-regex.js";
import { mask } from "../../transcript/mask.js";

/** A command whose result says whether the work is sound. */
export interface Check {
  readonly kind: "test" | "lint" | "build";
  readonly command: string;
}

const RUNNERS =
  /^(?:npm|pnpm|yarn|bun|deno|go|cargo|make|just|mise|task|mvnw?|gradlew?|dotnet|swift|mix|rake|turbo|nx|bazel|zig|flutter|composer|cmake)$/;
const KINDS: readonly { kind: Check["kind"]; programs: RegExp; targets: RegExp }[] = [
  {
    kind: "test",
    programs: /^(?:pytest|vitest|jest|mocha|rspec|phpunit|ctest|tox|unittest|gotestsum|bats|(?:run[_-])?tests?\.sh)$/,
    targets: /^(?:tests?|nextest|e2e|ci|verify)(?:$|[:_-])/,
  },
  {
    kind: "lint",
    programs: /^(?:eslint|biome|ruff|mypy|pyright|flake8|golangci-lint|shellcheck|rubocop|tsc|tsgo|vue-tsc)$/,
    targets: /^(?:lint|vet|clippy|check|type-?check|check-types)(?:$|[:_-])/,
  },
  { kind: "build", programs: /^(?:ninja|xcodebuild)$/, targets: /^(?:(?:--)?build|compile)(?:$|[:_-])/ },
];

/** The most telling check in a line: a test over a lint over a build. */
export function checkIn(commands: readonly ShellCommand[]): Check | undefined {
  for (const { kind, programs, targets } of KINDS) {
    const found = commands.findLast(
      ({ program, args }) =>
        (programs.test(program) || (RUNNERS.test(program) && args.slice(0, 4).some((arg) => targets.test(arg)))) &&
        !args.some((arg) => /^(?:--help|--version|install|add)$/.test(arg)),
    );
    if (!found) continue;
    const runner = found.wrappers.filter(({ program }) => /^(?:npx|bunx|uv|poetry|pnpm|python3?)$/.test(program)).at(0);
    const { program, args } = runner ?? found;
    const words = [program, ...args].map((word) => (/[\s|()*]/.test(word) ? `'${word}'` : word));
    return { kind, command: clip(oneLine(mask(words.join(" "))), 160) };
  }
  return undefined;
}

/** `npm test | tail` exits 0 whatever the tests did, so the output has a say. */
const FAILURE = longRegex(
  String.raw`^(?:--- )?FAIL(?:ED)?\b|
  ^\W{0,20}(?:Tests?:? +|Test Files +)?[1-9]\d* (?:failed|failing|fail)\b|\berror TS\d+|^error(?:\[E\d+\])?: |
  test result: FAILED|^Found [1-9]\d* errors?`,
  "m",
);

export function reportsFailure(output: string): boolean {
  return FAILURE.test(output.slice(-6000));
}

/** In order: a named failing test, an exception or compiler error, anything that speaks of failing. */
const TELLING = [
  /^\s*(?:--- FAIL|FAILED |FAIL +\S+.* > |\(fail\)|[✗×✕] ).+/m,
  /^.{0,200}?(?:\w(?:Error|Exception)\b:|\berror(?: TS\d+|\[\w+\])?:|^(?:Error|fatal|panic)\b).+/m,
  /^\S+\.\w{1,4}:\d+(?::\d+)?: .+/m,
  /^.{0,200}?\b(?:fail(?:ed|ure)?|error|denied|not found|no such|cannot|unable|invalid|refused|rejected|timed out)\b.*/im,
];

/** The line of a failed call's output that says what went wrong. */
export function errorLine(output: string): string | undefined {
  const text = output.length > 16_000 ? `${firstLines(output, 8000)}\n${lastLines(output, 8000)}` : output;
  // biome-ignore lint/suspicious/noControlCharactersInRegex: terminal colours
  const clean = mask(text.replace(/\u001b\[[\d;]{0,20}m/g, ""));
  for (const pattern of TELLING) {
    const line = pattern.exec(clean)?.[0];
    if (line) return clip(oneLine(line), 220);
  }
  return undefined;
}
