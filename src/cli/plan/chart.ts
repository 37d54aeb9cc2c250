export interface Chart {
  readonly title: string;
  readonly x: Scale;
  readonly y: Scale;
  readonly lines: readonly Line[];
}

export interface Scale {
  readonly label: string;
  /** Otherwise it is linear, from 0. */
  readonly log?: boolean;
}

export interface Line {
  readonly name: string;
  /** In the order of x. */
  readonly points: readonly (readonly [x: number, y: number])[];
  /** It stays at its last value to the right edge. */
  readonly levelsOff?: boolean;
}

/** A scale fitted to its values: `place` runs from 0 to 1. */
export interface Ruler {
  place(value: number): number;
  readonly ticks: readonly number[];
}

export function rulersOf({ x, y, lines }: Chart): { x: Ruler; y: Ruler } {
  const points = lines.flatMap((line) => line.points);
  const along = (axis: 0 | 1): number[] => points.map((point) => point[axis]);
  return { x: ruler(x, along(0)), y: ruler(y, along(1)) };
}

function ruler({ log }: Scale, values: readonly number[]): Ruler {
  const most = Math.max(...values) || 1;
  if (!log) {
    const power = 10 ** Math.floor(Math.log10(most / 4));
    const step = power * ([1, 2, 2.5, 5, 10].find((factor) => factor * power * 5 >= most) ?? 10);
    const ticks = Array.from({ length: Math.ceil(most / step) + 1 }, (_, i) => Number((i * step).toPrecision(6)));
    return { ticks, place: (value) => value / (ticks.at(-1) as number) };
  }
  // An exact fit has an error of 0, or of rounding, which a log scale shows on its floor.
  const least = Math.max(Math.min(...values), most / 1e8);
  const [low, high] = [Math.log10(least) - 0.04, Math.log10(most) + 0.04];
  const span = high - low;
  const factors = span > 2.5 ? [1] : span > 0.8 ? [1, 2, 5] : [1, 1.2, 1.5, 2, 3, 4, 5, 6, 8];
  const ticks = Array.from({ length: Math.ceil(span) + 1 }, (_, i) => Math.floor(low) + i)
    .flatMap((power) => factors.map((factor) => Number(`${factor}e${power}`)))
    .filter((tick) => Math.log10(tick) >= low && Math.log10(tick) <= high);
  return {
    ticks: ticks.length > 0 ? ticks : [Number(most.toPrecision(3))],
    place: (value) => (Math.log10(Math.max(value, least)) - low) / span,
  };
}

export function tickText(value: number): string {
  if (value >= 1e9 || (value > 0 && value < 1e-3)) return value.toExponential();
  return value >= 1e6 ? `${value / 1e6}M` : value >= 1000 ? `${value / 1000}k` : String(value);
}

const MARKS = ["●", "□", "×", "△"];
const [WIDTH, HEIGHT] = [64, 14];

/** The chart in characters, 76 columns wide. */
export function chartText(chart: Chart): string {
  const { x, y } = rulersOf(chart);
  const column = (value: number): number => Math.round(x.place(value) * (WIDTH - 1));
  const row = (value: number): number => Math.round((1 - y.place(value)) * (HEIGHT - 1));
  const grid = Array.from({ length: HEIGHT }, () => new Array<string>(WIDTH).fill(" "));
  const put = (across: number, down: number, mark: string): void => void grid[down]?.splice(across, 1, mark);
  for (const { points, levelsOff } of chart.lines) {
    const [lastX = 0, lastY = 0] = points.at(-1) ?? [];
    for (let across = column(lastX) + 2; levelsOff && across < WIDTH; across += 2) put(across, row(lastY), "·");
    for (const [i, [toX, toY]] of points.entries()) {
      const [fromX, fromY] = points[i - 1] ?? [toX, toY];
      const steps = column(toX) - column(fromX);
      for (let step = 1; step < steps; step++) {
        put(column(fromX) + step, Math.round(row(fromY) + ((row(toY) - row(fromY)) * step) / steps), "·");
      }
    }
  }
  // The first line is drawn last, so that it stays on top.
  for (const [i, { points }] of [...chart.lines.entries()].reverse()) {
    for (const [across, down] of points) put(column(across), row(down), MARKS[i] ?? "+");
  }

  const labels = new Map(y.ticks.map((tick) => [row(tick), tickText(tick)]));
  const margin = Math.max(...[...labels.values()].map(({ length }) => length)) + 1;
  const axis = new Array<string>(WIDTH).fill("─");
  let numbers = "";
  for (const tick of x.ticks) {
    const start = margin + 1 + column(tick) - Math.floor(tickText(tick).length / 2);
    if (start <= numbers.length) continue;
    axis[column(tick)] = "┬";
    numbers = numbers.padEnd(start) + tickText(tick);
  }
  return [
    chart.y.label,
    ...grid.map((cells, i) =>
      `${(labels.get(i) ?? "").padStart(margin - 1)} ${labels.has(i) ? "┤" : "│"}${cells.join("")}`.trimEnd(),
    ),
    `${" ".repeat(margin)}└${axis.join("")}`,
    numbers,
    chart.x.label.padStart(margin + 1 + WIDTH),
    " ".repeat(margin + 1) + chart.lines.map(({ name }, i) => `${MARKS[i] ?? "+"} ${name}`).join("   "),
  ].join("\n");
}
