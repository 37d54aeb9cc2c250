// The weights that `npm run train` wrote for the tagger.
import { lazily } from "../../text/memo.js";
import { unpacked } from "./linear.js";
import type { Tagger } from "./tagger.js";
import { TAGGER } from "./tagger-weights.js";

function valuesOf(packed: { scale: number; base64: string }): Float32Array {
  const { scale, weights } = unpacked(packed);
  const values = new Float32Array(weights.length);
  for (let i = 0; i < values.length; i++) values[i] = (weights[i] as number) * scale;
  return values;
}

export const shippedTagger = lazily(
  (): Tagger => ({
    features: new Map(TAGGER.features.split(" ").map((feature, i) => [feature, i + 1])),
    vectors: valuesOf(TAGGER.vectors),
    cells: TAGGER.cells.map(valuesOf),
    hidden: valuesOf(TAGGER.hidden),
    output: valuesOf(TAGGER.output),
  }),
);
