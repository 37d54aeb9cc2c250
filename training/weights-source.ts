// The source of the files in src/language/model that hold weights.
import { deflateRawSync } from "node:zlib";
import type { Classifier } from "../src/language/model/linear.js";
import type { Tagger } from "../src/language/model/tagger.js";
import { inBytes } from "./fit.js";

const packed = ({ scale, weights }: Classifier, squeeze = (bytes: Buffer) => bytes) => ({
  scale,
  base64: squeeze(Buffer.from(weights.buffer)).toString("base64"),
});

const sourceOf = (name: string, value: object): string =>
  `// Written by \`npm run train\`.\nexport const ${name} = ${JSON.stringify(value, undefined, 2)};\n`;

/** Most of these weights are zero, and deflating them halves the file. */
export const modelSource = (model: readonly [question: string, classifier: Classifier][]): string =>
  sourceOf(
    "WEIGHTS",
    Object.fromEntries(model.map(([question, classifier]) => [question, packed(classifier, deflateRawSync)])),
  );

export const coverSource = (classifier: Classifier): string => sourceOf("COVER", packed(classifier));

export const taggerSource = ({ features, vectors, cells, hidden, output }: Tagger): string =>
  sourceOf("TAGGER", {
    features: [...features.keys()].join(" "),
    vectors: packed(inBytes(vectors)),
    cells: cells.map((cell) => packed(inBytes(cell))),
    hidden: packed(inBytes(hidden)),
    output: packed(inBytes(output)),
  });
