import { HeldoverError } from "../../error.js";
import { MOST_FEATURES } from "../../stats/checks.js";
import type { ByteSource } from "../../transcript/bytes.js";
import { looksBinary } from "../../transcript/decode.js";
import { mask } from "../../transcript/mask.js";
import { type DecimalMark, decimalMarkOf, MISSING, numberOf, quoted } from "./cell.js";
import { linesOf } from "./lines.js";
import { type Layout, layoutOf, sameName } from "./records.js";
import { plainReader, readCells, totalFinder, type Wanted } from "./rows.js";

export interface TableOptions {
  readonly target: string;
  /** Every other column of numbers, when left out. */
  readonly features?: readonly string[];
  readonly decimal?: DecimalMark;
}

export interface Columns {
  readonly features: readonly string[];
  readonly target: string;
  /** Columns that have no number in most rows, or have no name. */
  readonly ignored: readonly string[];
}

export interface Table<Sink> extends Columns {
  readonly sink: Sink;
  readonly rows: number;
  readonly skipped: number;
}

interface RowSink {
  /** The features, then the target. The array is used again for the next row. */
  add(values: Float64Array, line: number): void;
}

interface Choice extends Columns, Wanted {
  /** For each place, whether its numbers have up to 15 digits. Longer ones are doubles that a program printed. */
  readonly decimal: boolean[];
}

/** How many records say which columns are numbers, and how those are written. */
const SAMPLE = 500;

/** Streams a table's rows into a sink. A row with a cell that cannot be read is left out, and `onSkip` is told why. */
export async function readTable<Sink extends RowSink>(
  { source, name }: { readonly source: ByteSource; readonly name: string },
  options: TableOptions,
  createSink: (decimal: boolean[]) => Sink,
  onSkip: (reason: string) => void,
): Promise<Table<Sink>> {
  const first: [record: string, line: number][] = [];
  let reading: { choice: Choice; sink: Sink; read: (record: string, line: number) => void } | undefined;
  let layout: Layout | undefined;
  const counts = { lines: 0, rows: 0, skipped: 0 };

  function start(known: Layout): NonNullable<typeof reading> {
    const choice = choose(
      known,
      first.map(([record]) => known.cells(record)),
      options,
      name,
    );
    const sink = createSink(choice.decimal);
    const values = new Float64Array(choice.places.length);
    const readPlain = plainReader(known, choice, values);
    const isTotal = totalFinder(values.length);
    const read = (record: string, line: number): void => {
      let fault = readPlain(record) || readCells(known, choice, record, values);
      if (fault === true && isTotal(values)) fault = " is the total of the rows above it";
      if (fault === true) {
        counts.rows += 1;
        sink.add(values, line);
      } else if (fault) {
        counts.skipped += 1;
        onSkip(`line ${line}${fault}`);
      }
    };
    for (const [record, line] of first) read(record, line);
    return { choice, sink, read };
  }
  function visit(record: string, line: number): void {
    if (reading) reading.read(record, line);
    else if (record !== "" && first.push([record, line]) >= SAMPLE) reading = start(layout as Layout);
  }

  let head: string[] = [];
  const feed = (lines: readonly string[]): void => {
    if (!layout && looksBinary(lines.slice(0, 100).join("\n"))) {
      throw new HeldoverError("binary", `${name} is not text. If it is a spreadsheet, save it as CSV.`);
    }
    layout ??= layoutOf(lines, options.target, name);
    for (const line of lines) layout.feed(line, ++counts.lines, visit);
  };
  for await (const lines of linesOf(source, name)) {
    head = layout ? lines : head.concat(lines);
    if (layout || head.length >= 100) feed(head);
  }
  if (!layout && head.every((line) => line.trim() === "")) throw new HeldoverError("empty", `${name} is empty.`);
  if (!layout) feed(head);
  const known = layout as Layout;
  known.end(visit);
  const { choice, sink } = reading ?? start(known);
  const { features, target, ignored } = choice;
  return { features, target, ignored, sink, rows: counts.rows, skipped: counts.skipped };
}

/** A list that was split at its commas, with the names that hold a comma put together again. */
function rejoined(parts: readonly string[], names: readonly string[]): string[] {
  if (parts.length === 0) return [];
  const upTo = (last: number): string => parts.slice(0, last + 1).join(", ");
  const withComma = names.filter((name) => name.includes(","));
  const last = Math.max(
    0,
    parts.findLastIndex((_, i) => withComma.some((name) => sameName(name, upTo(i)))),
  );
  return [upTo(last), ...rejoined(parts.slice(last + 1), names)];
}

function choose(layout: Layout, records: ReturnType<Layout["cells"]>[], options: TableOptions, name: string): Choice {
  const { names } = layout;
  const rows = records.filter((cells) => typeof cells !== "string" && cells.length > 0) as (string | number)[][];
  const placeOf = (wanted: string): number => {
    const exact = names.filter((column) => column === wanted);
    const [found, twin] = exact.length > 0 ? exact : names.filter((column) => sameName(column, wanted));
    if (found !== undefined && twin === undefined) return names.indexOf(found);
    const problem = twin === undefined ? "has no column" : "has two columns named";
    const listed = names.slice(0, 40).map(quoted).join(", ");
    throw new HeldoverError("no-column", `${name} ${problem} ${quoted(wanted)}. Its header has: ${listed}.`);
  };
  const target = placeOf(options.target);
  if (rows.length === 0) {
    const fault = records.find((cells) => typeof cells === "string");
    throw new HeldoverError("no-rows", `${name} has a header, but ${fault ? `its first row ${fault}` : "no rows"}.`);
  }
  const filled = (place: number): (string | number)[] =>
    rows.map((cells) => cells[place] ?? "").filter((cell) => typeof cell === "number" || !MISSING.test(cell.trim()));
  const isNumber = (cell: string | number): boolean =>
    typeof cell === "number" || !Number.isNaN(numberOf(cell, ".")) || !Number.isNaN(numberOf(cell, ","));
  // A data frame's index has no name, or one that says so. A column that is mostly empty would cost most of the rows.
  const holdsNumbers = (place: number): boolean =>
    !/^(?:|Unnamed: \d+)$/.test(names[place] ?? "") && 2 * filled(place).filter(isNumber).length > rows.length;
  const others = [...names.keys()].filter((place) => place !== target);
  const features = options.features
    ? [...new Set(rejoined(options.features, names).map(placeOf))]
    : others.filter(holdsNumbers);
  if (features.includes(target)) {
    throw new HeldoverError("usage", `${quoted(options.target)} is the target, so it cannot be a feature too.`);
  }
  const places = [...features, target];
  const worded = places.find((place) => !filled(place).some(isNumber));
  if (worded !== undefined) {
    const example = filled(worded)[0];
    const holds = example === undefined ? "is empty" : `holds ${quoted(String(example))}, not numbers`;
    throw new HeldoverError("not-numbers", `column ${quoted(names[worded] ?? "")} of ${name} ${holds}. Name another.`);
  }
  if (features.length === 0 || features.length > MOST_FEATURES) {
    const count = `${features.length} columns of numbers beside the target`;
    throw new HeldoverError("no-features", `${name} has ${count}. A fit takes 1 to ${MOST_FEATURES}: see --features.`);
  }
  const written = places.flatMap(filled).filter((cell) => typeof cell === "string");
  const mark = options.decimal ?? decimalMarkOf(written, layout.delimiter);
  if (typeof mark !== "string") {
    const doubt = `${quoted(mark.ambiguous)} in ${name} could have decimals or thousands`;
    throw new HeldoverError("ambiguous", `${doubt}. Give the decimal mark: --decimal . or --decimal ,`);
  }
  const nameAt = (place: number): string => {
    const own = names[place] ?? "";
    return mask(own !== "" && names.indexOf(own) === place ? own : `${own} (column ${place + 1})`.trim());
  };
  const isShort = (cell: string | number): boolean => {
    const value = typeof cell === "number" ? cell : numberOf(cell, mark);
    return Object.is(Number(value.toPrecision(15)), value + 0);
  };
  const decimal = places.map((place) => filled(place).every(isShort));
  const ignored = options.features ? [] : others.filter((place) => !features.includes(place));
  return {
    features: features.map(nameAt),
    target: nameAt(target),
    ignored: ignored.map(nameAt),
    places,
    mark,
    decimal,
  };
}
