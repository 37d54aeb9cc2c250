// npm run train -- FOLDER: trains the three models, and writes their weights into src/. docs/language.md has the rest.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { QUESTIONS, type Question } from "../src/language/model/classifiers.js";
import { COVER_SIZE, coverExamples } from "./cover-examples.js";
import { examplesOf } from "./examples.js";
import { fitClassifier } from "./fit.js";
import { fitTagger } from "./fit-tagger.js";
import { readConversations } from "./read-conversations.js";
import { readMarked } from "./read-marked.js";
import { readSessions } from "./read-sessions.js";
import { realSequences, writtenSequence } from "./tagger-examples.js";
import { coverSource, modelSource, taggerSource } from "./weights-source.js";

const here = (path: string): string => fileURLToPath(new URL(path, import.meta.url));
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    without: { type: "string", default: "" },
    only: { type: "string", default: "turn,cover,tagger" },
    out: { type: "string", default: here("../src/language/model") },
  },
});
const [folder] = positionals;
if (!folder) {
  console.error("Name the folder that holds the sessions of training/sessions/manifest.tsv, each as NAME.jsonl.gz.");
  process.exit(2);
}

const sessions = await readSessions(folder, new Set(values.without.split(",")));
const marked = readMarked(here("marked"));

function train(model: string, file: string, source: () => string): void {
  if (!values.only.split(",").includes(model)) return;
  writeFileSync(join(values.out, file), source());
  console.log(`Wrote ${file}, from ${sessions.length} real sessions and the made-up examples.`);
}

train("turn", "weights.ts", () => {
  const examples = [...sessions, ...readConversations(here("conversations"))].map(examplesOf);
  const classifierFor = (question: Question) =>
    fitClassifier(
      examples.flatMap((some) => some[question]),
      QUESTIONS[question],
    );
  return modelSource((Object.keys(QUESTIONS) as Question[]).map((question) => [question, classifierFor(question)]));
});
train("cover", "cover-weights.ts", () => coverSource(fitClassifier(coverExamples(marked, sessions), COVER_SIZE)));
train("tagger", "tagger-weights.ts", () =>
  taggerSource(fitTagger(marked.map(writtenSequence), sessions.flatMap(realSequences))),
);
