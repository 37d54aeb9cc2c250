import { expect, test } from "vitest";
import { fitTagger, learn, networkOf } from "../../../training/fit-tagger.js";
import { seeded } from "../../../training/random.js";
import { writtenSequence } from "../../../training/tagger-examples.js";
import { readStances, stancesIn } from "../read-stances.js";
import { piecesOf } from "./pieces.js";
import { run, SIZES } from "./tagger.js";

test("a name is one piece, and the mark after it another", () => {
  const text = "Don't run `db:reset --force`, or edit src/a.ts.";
  expect(piecesOf(text).map(({ span, form }) => `${text.slice(...span)} ${form}`)).toEqual([
    "Don't dont",
    "run run",
    "db:reset <name>",
    "--force <flag>",
    ", ,",
    "or or",
    "edit edit",
    "src/a.ts <path>",
    ". .",
  ]);
});

test.each([
  ["pod install is fine, but pod update is off the table", ["forbids pod update", "permits pod install"]],
  ["keep your changes inside src/cart/", ["confines src/cart/"]],
  ["the weather is lovely today", []],
])("%s", (text, found) => {
  const likely = stancesIn(text).filter(({ chance }) => chance > 0.5);
  expect(likely.map((phrase) => `${phrase.stance} ${phrase.text}`)).toEqual(found);
});

test("each weight's gradient is the slope of the loss", () => {
  const random = seeded(1);
  const network = networkOf(1, (width) => (4 * random() - 2) / Math.sqrt(width));
  const gradient = networkOf(1, () => 0);
  const tags = [0, 1, 1, 0, 4];
  const vectors = tags.map(() => Float32Array.from({ length: SIZES.vector }, () => 2 * random() - 1));
  const loss = () =>
    run(network, vectors).results.reduce((sum, { chances }, at) => sum - Math.log(chances[tags[at]]), 0);
  const { errors } = learn(
    network,
    gradient,
    vectors,
    tags.map((tag) => [tag]),
  );
  const slopes = [...errors, ...gradient.cells, gradient.hidden, gradient.output];
  for (const [part, values] of [...vectors, ...network.cells, network.hidden, network.output].entries()) {
    const steepest = slopes[part].indexOf(Math.max(...slopes[part]));
    const [value, step] = [values[steepest], 0.002];
    const [below, above] = [-step, step].map((by) => {
      values[steepest] = value + by;
      return loss();
    });
    values[steepest] = value;
    expect((above - below) / (2 * step) / slopes[part][steepest]).toBeCloseTo(1, 1);
  }
});

test("training teaches what a name is from the word before it or after it", () => {
  const frames = [
    ["never ", "", "no"],
    ["always ", "", "ok"],
    ["", " stinks", "no"],
    ["", " helps", "ok"],
  ];
  const written = Array.from({ length: 400 }, (_, i) => {
    const [before, after, label] = frames[i % frames.length];
    const marks = [{ label, span: [before.length, before.length + 4] }];
    return writtenSequence({ name: `${i}`, text: `${before}a.ts${after}`, marks, calls: [] });
  });
  const tagger = fitTagger(written, []);
  const read = frames.map(([before, after]) =>
    readStances(`${before}b.ts${after}`, tagger).filter(({ chance }) => chance > 0.5),
  );
  expect(read.map((phrases) => phrases.map(({ stance, text }) => `${stance} ${text}`))).toEqual([
    ["forbids b.ts"],
    ["permits b.ts"],
    ["forbids b.ts"],
    ["permits b.ts"],
  ]);
});
