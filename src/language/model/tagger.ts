// A small recurrent network that gives each piece of a text a probability for each tag. It reads the text in both
// directions, since what a name is may show long before it ("never touch …") or long after it ("…, so leave it be").

export const TAGS = ["none", "forbids", "confines", "freezes", "permits"] as const;
export const SIZES = { vector: 24, state: 28, levels: 2, hidden: 32 };

/** Each matrix is a row after a row, and each row ends in its bias. */
export interface Network {
  /** A vector for each known feature. The first stands for all others. */
  readonly vectors: Float32Array;
  /** For each level, the forward reading and then the backward one. */
  readonly cells: readonly Float32Array[];
  readonly hidden: Float32Array;
  readonly output: Float32Array;
}

export interface Tagger extends Network {
  /** The place of each feature's vector. */
  readonly features: ReadonlyMap<string, number>;
}

function times(matrix: Float32Array, input: Float32Array): Float32Array {
  const width = input.length;
  const output = new Float32Array(matrix.length / (width + 1));
  for (let row = 0, at = 0; row < output.length; row++, at += width + 1) {
    // Every width is a multiple of four, and four sums at once keep the processor busy.
    let [a, b, c, d] = [0, 0, 0, 0];
    for (let i = 0; i < width; i += 4) {
      a += (matrix[at + i] as number) * (input[i] as number);
      b += (matrix[at + i + 1] as number) * (input[i + 1] as number);
      c += (matrix[at + i + 2] as number) * (input[i + 2] as number);
      d += (matrix[at + i + 3] as number) * (input[i + 3] as number);
    }
    output[row] = a + b + c + d + (matrix[at + width] as number);
  }
  return output;
}

function joined(first: Float32Array, second: Float32Array): Float32Array {
  const both = new Float32Array(first.length + second.length);
  both.set(first);
  both.set(second, first.length);
  return both;
}

/** The sum of the vectors at `places`. */
export function vectorOf({ vectors }: Network, places: readonly number[]): Float32Array {
  const sum = new Float32Array(SIZES.vector);
  for (const place of places)
    for (let i = 0; i < sum.length; i++) sum[i] = (sum[i] as number) + (vectors[place * sum.length + i] as number);
  return sum;
}

export interface Step {
  /** The piece, and the state before it. */
  readonly input: Float32Array;
  /** How much of each value of the state is replaced, and then what replaces it. */
  readonly gates: Float32Array;
  readonly state: Float32Array;
}

/** A gated recurrent unit with no reset gate. */
function sweep(cell: Float32Array, pieces: readonly Float32Array[]): Step[] {
  let state = new Float32Array(SIZES.state);
  return pieces.map((piece) => {
    const input = joined(piece, state);
    const gates = times(cell, input);
    state = state.slice();
    for (let i = 0, j = state.length; i < state.length; i++, j++) {
      const share = 1 / (1 + Math.exp(-(gates[i] as number)));
      const value = 2 / (1 + Math.exp(-2 * (gates[j] as number))) - 1;
      gates[i] = share;
      gates[j] = value;
      state[i] = (state[i] as number) + share * (value - (state[i] as number));
    }
    return { input, gates, state };
  });
}

/** The result for each piece, with all that led to it, which training needs. */
export function run(network: Network, vectors: readonly Float32Array[]) {
  const sweeps: Step[][] = [];
  let pieces = vectors;
  for (let level = 0; level < SIZES.levels; level++) {
    const forward = sweep(network.cells[2 * level] as Float32Array, pieces);
    const backward = sweep(network.cells[2 * level + 1] as Float32Array, pieces.toReversed());
    sweeps.push(forward, backward);
    pieces = forward.map(({ state }, i) => joined(state, (backward.at(-1 - i) as Step).state));
  }
  const results = pieces.map((context) => {
    const hidden = times(network.hidden, context);
    for (let i = 0; i < hidden.length; i++) hidden[i] = Math.max(0, hidden[i] as number);
    const odds = Array.from(times(network.output, hidden), Math.exp);
    const total = odds.reduce((sum, one) => sum + one);
    return { context, hidden, chances: odds.map((one) => one / total) };
  });
  return { sweeps, results };
}

/** For each piece, given by its features, the probability of each of `TAGS`. */
export function tag(tagger: Tagger, pieces: readonly (readonly string[])[]): number[][] {
  const vectors = pieces.map((features) =>
    vectorOf(
      tagger,
      features.map((feature) => tagger.features.get(feature) ?? 0),
    ),
  );
  return run(tagger, vectors).results.map(({ chances }) => chances);
}
