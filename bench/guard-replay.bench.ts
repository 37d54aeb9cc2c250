// Replays real sessions through the hook. Whether it was right takes reading, so all that it said is listed.
// HELDOVER_BENCH_SESSIONS names folders of transcripts in JSON Lines. Those named PROJECT-ID, with the same PROJECT and eight
// digits of an id, are played in date order in one project.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, delimiter, join } from "node:path";
import { RULES_PATH } from "../src/guard/self-protection.js";
import { loadTokenCounter } from "../src/handoff/tokens.js";
import { CORPUS, hasCorpus } from "../test/needs.js";
import { replay, scratchProject, startTime } from "./hook-replay.js";

const folders =
  process.env.HELDOVER_BENCH_SESSIONS?.split(delimiter) ??
  (hasCorpus() ? [join(CORPUS, "transcripts", "claude-code")] : []);
const files = folders.flatMap((folder) =>
  readdirSync(folder)
    .filter((name) => /\.jsonl(?:\.gz)?$/.test(name))
    .map((name) => join(folder, name)),
);
const projects = new Map<string, string[]>();
for (const file of files) {
  const name = basename(file).replace(/-[\da-f]{8}\.jsonl\.gz$/, "");
  projects.set(name, [...(projects.get(name) ?? []), file]);
}
const totals = {
  Sessions: 0,
  Turns: 0,
  Calls: 0,
  Denials: 0,
  Questions: 0,
  Reminders: 0,
  "Sent back": 0,
  "Rules kept": 0,
  "Lines for the person": 0,
};
const openings: number[] = [];
const countTokens = await loadTokenCounter();

const row = (cells: readonly unknown[]): void => console.log(`| ${cells.join(" | ")} |`);
const cell = (text: string): string => text.replace(/\s+/g, " ").slice(0, 420).replaceAll("|", "\\|");

console.log("| Session | Record | Answer | Text |\n|---|---|---|---|");
for (const [project, sessions] of projects) {
  const root = scratchProject();
  const dated = sessions.map((file) => ({ file, time: startTime(file) })).sort((a, b) => a.time.localeCompare(b.time));
  for (const [at, { file }] of dated.entries()) {
    totals.Sessions++;
    for await (const { event, decision, reason = "", context, notice, sentBack } of replay(file, root)) {
      const list = (kind: keyof typeof totals, text: string): void => {
        totals[kind]++;
        row([basename(file), event.ref.split(":").at(-1), kind, cell(text)]);
      };
      if (sentBack) list("Sent back", sentBack);
      else if (notice) list("Lines for the person", notice);
      if (event.kind === "session" && at > 0) openings.push(countTokens(context ?? ""));
      if (event.kind === "message" && event.author === "agent") totals.Turns++;
      if (event.kind !== "call") continue;
      totals.Calls++;
      if (decision) list(decision === "deny" ? "Denials" : "Questions", reason);
      else if (context) list("Reminders", context);
    }
  }
  const file = join(root, RULES_PATH);
  for (const [, rule = ""] of existsSync(file) ? readFileSync(file, "utf8").matchAll(/^- (.*(?:\n {2}.*)*)/gm) : []) {
    totals["Rules kept"]++;
    row([project, "", "Rules kept", cell(rule)]);
  }
}
const figures = {
  ...totals,
  "Median tokens that open a later session": openings.sort((a, b) => a - b)[openings.length >> 1] ?? "",
};
console.log();
row(Object.keys(figures));
row(Object.keys(figures).map(() => "---"));
row(Object.values(figures));
