// Logistic regression with an L2 penalty, by dual coordinate ascent (Shalev-Shwartz and Zhang, 2013).
// The libraries for this on npm take dense rows only, and ours have a few hundred features out of 100,000.
import { type Classifier, type Features, probability, slotOf } from "../src/language/model/linear.js";
import { seeded } from "./random.js";

export interface Row {
  readonly places: Int32Array;
  readonly values: Float32Array;
}

export interface Example extends Row {
  readonly yes: boolean;
  /** How much getting it wrong costs, against the penalty on the weights. */
  readonly cost: number;
  /** The conversation that it comes from. */
  readonly source: string;
}

const PASSES = 10;
/** A feature that only one conversation has teaches nothing about the others, and its weight could give its words away. */
const LEAST_SOURCES = 2;
/** `prior`: a feature starts out with examples of this cost that tilt neither way. */
const FREEDOM = { least: 0.2, byTilt: 1.5, prior: 2 };

export function rowOf(features: Features, size: number): Row {
  const sums = new Map<number, number>();
  for (const { hashes, value } of features)
    for (const place of hashes.map((feature) => slotOf(feature, size))) sums.set(place, (sums.get(place) ?? 0) + value);
  return { places: Int32Array.from(sums.keys()), values: Float32Array.from(sums.values()) };
}

/**
 * How freely each weight may grow. A feature that tilts the odds by itself is freer than one that is as common on both sides,
 * and one that too few conversations have gets no weight.
 */
function freedomOf(examples: readonly Example[], size: number): Float64Array {
  const [sources, yeses, totals] = [new Int32Array(size), new Float64Array(size), new Float64Array(size)];
  const lastSource = new Array<string>(size).fill("");
  let [yes, total] = [0, 0];
  for (const example of examples) {
    const said = example.yes ? example.cost : 0;
    [yes, total] = [yes + said, total + example.cost];
    for (const place of example.places) {
      if (lastSource[place] !== example.source) sources[place] = (sources[place] as number) + 1;
      lastSource[place] = example.source;
      yeses[place] = (yeses[place] as number) + said;
      totals[place] = (totals[place] as number) + example.cost;
    }
  }
  const logit = (share: number): number => Math.log(share / (1 - share));
  return totals.map((count, place) => {
    if ((sources[place] as number) < LEAST_SOURCES) return 0;
    const share = ((yeses[place] as number) + (FREEDOM.prior * yes) / total) / (count + FREEDOM.prior);
    return FREEDOM.least + FREEDOM.byTilt * Math.abs(logit(share) - logit(yes / total));
  });
}

/** The pull of one example that is best while all others stay as they are. `margin` is without its own pull. */
function bestPull(margin: number, norm: number, cost: number): number {
  let [low, high] = [0, cost];
  for (let step = 0; step < 20; step++) {
    const pull = (low + high) / 2;
    if (cost * probability(-margin - pull * norm) > pull) low = pull;
    else high = pull;
  }
  return low;
}

export function fitClassifier(examples: readonly Example[], size: number): Classifier {
  const freedom = freedomOf(examples, size);
  const weights = new Float64Array(size);
  const order = examples.map((example) => ({ example, pull: 0, turn: 0 }));
  const random = seeded(1);
  for (let pass = 0; pass < PASSES; pass++) {
    for (const item of order) item.turn = random();
    for (const item of order.sort((a, b) => a.turn - b.turn)) {
      const { places, values, yes, cost } = item.example;
      const sign = yes ? 1 : -1;
      let [sum, norm] = [0, 0];
      for (let i = 0; i < places.length; i++) {
        const [place, value] = [places[i] as number, values[i] as number];
        sum += (weights[place] as number) * value;
        norm += (freedom[place] as number) * value * value;
      }
      const pull = bestPull(sign * sum - item.pull * norm, norm, cost);
      const step = sign * (pull - item.pull);
      item.pull = pull;
      for (let i = 0; i < places.length; i++) {
        const place = places[i] as number;
        weights[place] = (weights[place] as number) + step * (values[i] as number) * (freedom[place] as number);
      }
    }
  }
  return inBytes(weights);
}

/** Each weight as one byte. */
export function inBytes(weights: Float32Array | Float64Array): Classifier {
  let most = 1e-9;
  for (const weight of weights) most = Math.max(most, Math.abs(weight));
  const scale = Number((most / 127).toPrecision(4));
  return { scale, weights: Int8Array.from(weights, (weight) => Math.round(weight / scale)) };
}
