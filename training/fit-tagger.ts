// Trains the tagger by backpropagation through time, with Adam (Kingma and Ba, 2014).
// The one library on npm that trains such a network, TensorFlow.js, is far slower at this size without its native build.
import { type Network, run, SIZES, type Step, TAGS, type Tagger, vectorOf } from "../src/language/model/tagger.js";
import { seeded } from "./random.js";

/** A text, piece by piece. Any of a piece's `tags` is right. */
export type Sequence = readonly { readonly features: readonly string[]; readonly tags: readonly number[] }[];

const TRAINING = {
  passes: 12,
  batch: 24,
  rate: 0.008,
  decay: 0.03,
  features: 2800,
  /** The share of the real sentences that each pass takes. One that was last got wrong is always taken, and twice. */
  real: 0.25,
  wrong: 0.15,
  /** The share of a vector's values that are left out, and of words that are shown as unknown. */
  dropped: 0.25,
  unknown: 0.08,
};

const partsOf = ({ vectors, cells, hidden, output }: Network): Float32Array[] => [vectors, ...cells, hidden, output];

export function networkOf(features: number, start: (width: number) => number): Network {
  const matrix = (rows: number, width: number) => Float32Array.from({ length: rows * (width + 1) }, () => start(width));
  const { vector, state, levels, hidden } = SIZES;
  return {
    vectors: Float32Array.from({ length: features * vector }, () => start(vector / 2)),
    cells: Array.from({ length: 2 * levels }, (_, i) => matrix(2 * state, (i < 2 ? vector : 2 * state) + state)),
    hidden: matrix(hidden, 2 * state),
    output: matrix(TAGS.length, hidden),
  };
}

/** Adds to the matrix's `gradient`, and gives that of its input. `error` is that of its output. */
function back(
  matrix: Float32Array,
  gradient: Float32Array,
  input: Float32Array,
  error: ArrayLike<number>,
): Float32Array {
  const width = input.length;
  const result = new Float32Array(width);
  for (let row = 0, at = 0; row < error.length; row++, at += width + 1) {
    const amount = error[row] as number;
    if (amount === 0) continue;
    for (let i = 0; i < width; i++) {
      gradient[at + i] = (gradient[at + i] as number) + amount * (input[i] as number);
      result[i] = (result[i] as number) + amount * (matrix[at + i] as number);
    }
    gradient[at + width] = (gradient[at + width] as number) + amount;
  }
  return result;
}

/** The same for a whole sweep, with an error for each of its states. */
function backSweep(
  cell: Float32Array,
  gradient: Float32Array,
  steps: readonly Step[],
  errors: readonly Float32Array[],
) {
  const size = SIZES.state;
  const [carried, ofGates] = [new Float32Array(size), new Float32Array(2 * size)];
  const results: Float32Array[] = [];
  for (let at = steps.length - 1; at >= 0; at--) {
    const [{ input, gates }, own] = [steps[at] as Step, errors[at] as Float32Array];
    const width = input.length - size;
    for (let i = 0; i < size; i++) {
      const error = (carried[i] as number) + (own[i] as number);
      const [share, value] = [gates[i] as number, gates[size + i] as number];
      ofGates[i] = error * (value - (input[width + i] as number)) * share * (1 - share);
      ofGates[size + i] = error * share * (1 - value * value);
      carried[i] = error * (1 - share);
    }
    const ofInput = back(cell, gradient, input, ofGates);
    for (let i = 0; i < size; i++) carried[i] = (carried[i] as number) + (ofInput[width + i] as number);
    results.push(ofInput.subarray(0, width));
  }
  return results.reverse();
}

/** Adds the gradient of one text's loss to `gradient`, and gives that of each of its `vectors`, and the greatest chance of a wrong tag. */
export function learn(network: Network, gradient: Network, vectors: Float32Array[], tags: (readonly number[])[]) {
  const { sweeps, results } = run(network, vectors);
  let worst = 0;
  let errors = results.map(({ context, hidden, chances }, at) => {
    const right = chances.map((chance, tag) => (tags[at]?.includes(tag) ? chance : 0));
    const total = right.reduce((sum, one) => sum + one, 1e-12);
    worst = Math.max(worst, 1 - total);
    const error = chances.map((chance, tag) => chance - (right[tag] as number) / total);
    const ofHidden = back(network.output, gradient.output, hidden, error).map((one, i) => (hidden[i] ? one : 0));
    return back(network.hidden, gradient.hidden, context, ofHidden);
  });
  for (let level = SIZES.levels - 1; level >= 0; level--) {
    const through = (at: number, some: Float32Array[]): Float32Array[] =>
      backSweep(network.cells[at] as Float32Array, gradient.cells[at] as Float32Array, sweeps[at] as Step[], some);
    const backward = through(2 * level + 1, errors.map((error) => error.subarray(SIZES.state)).reverse()).reverse();
    errors = through(2 * level, errors).map((error, at) => error.map((one, i) => one + (backward[at]?.[i] as number)));
  }
  return { errors, worst };
}

/** Gives a function that moves the network against the gradient, and empties that. */
function adam(network: Network, gradient: Network): (rate: number) => void {
  const gradients = partsOf(gradient);
  const parts = partsOf(network).map((values, i) => {
    const [mean, square] = [new Float32Array(values.length), new Float32Array(values.length)];
    return { values, slopes: gradients[i] as Float32Array, mean, square };
  });
  let steps = 0;
  return (rate) => {
    steps++;
    const corrected = (rate * Math.sqrt(1 - 0.999 ** steps)) / (1 - 0.9 ** steps);
    for (const { values, slopes, mean, square } of parts) {
      for (let i = 0; i < values.length; i++) {
        const slope = slopes[i] as number;
        mean[i] = 0.9 * (mean[i] as number) + 0.1 * slope;
        square[i] = 0.999 * (square[i] as number) + 0.001 * slope * slope;
        const step = (corrected * (mean[i] as number)) / (Math.sqrt(square[i] as number) + 1e-5);
        values[i] = (values[i] as number) * (1 - rate * TRAINING.decay) - step;
      }
      slopes.fill(0);
    }
  };
}

/** The commonest features of the written texts, so that the tagger holds no word of a real session's. */
function featuresOf(written: readonly Sequence[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const feature of written.flat().flatMap(({ features }) => features))
    counts.set(feature, (counts.get(feature) ?? 0) + 1);
  const commonest = [...counts].sort((a, b) => b[1] - a[1]).slice(0, TRAINING.features - 1);
  return new Map(commonest.map(([feature], i) => [feature, i + 1]));
}

export function fitTagger(written: readonly Sequence[], real: readonly Sequence[]): Tagger {
  const random = seeded(1);
  const features = featuresOf(written);
  const network = networkOf(features.size + 1, (width) => (2 * random() - 1) / Math.sqrt(width));
  const gradient = networkOf(features.size + 1, () => 0);
  const move = adam(network, gradient);
  const placeOf = (feature: string, i: number): number =>
    i === 0 && random() < TRAINING.unknown ? 0 : (features.get(feature) ?? 0);
  const keeps = (): number => (random() < TRAINING.dropped ? 0 : 1 / (1 - TRAINING.dropped));
  const missed = new Set<Sequence>();
  for (let pass = 0; pass < TRAINING.passes; pass++) {
    const some = real.flatMap((text) => (missed.has(text) ? [text, text] : random() < TRAINING.real ? [text] : []));
    const order = [...written, ...some].map((pieces) => ({ pieces, turn: random() })).sort((a, b) => a.turn - b.turn);
    for (const [done, { pieces }] of order.entries()) {
      const shown = pieces.map((piece) => ({
        places: piece.features.map(placeOf),
        kept: Array.from({ length: SIZES.vector }, keeps),
      }));
      const vectors = shown.map(({ places, kept }) =>
        vectorOf(network, places).map((one, i) => one * (kept[i] as number)),
      );
      const { errors, worst } = learn(
        network,
        gradient,
        vectors,
        pieces.map(({ tags }) => tags),
      );
      if (worst > TRAINING.wrong) missed.add(pieces);
      else missed.delete(pieces);
      for (const [at, { places, kept }] of shown.entries())
        for (const place of places)
          for (let i = 0, j = place * SIZES.vector; i < SIZES.vector; i++, j++)
            gradient.vectors[j] = (gradient.vectors[j] as number) + (errors[at]?.[i] as number) * (kept[i] as number);
      if ((done + 1) % TRAINING.batch === 0) move(TRAINING.rate * (1 - (pass + done / order.length) / TRAINING.passes));
    }
  }
  return { ...network, features };
}
