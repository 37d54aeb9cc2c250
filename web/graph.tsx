import { useMemo, useState } from "preact/hooks";
import type { LedgerView, Thing } from "../src/server/inspector/views.js";
import { Cite, Empty, Status, toneOf } from "./parts.js";

const BOX = { width: 232, height: 72, across: 56, down: 14 };

interface Placed {
  readonly thing: Thing;
  readonly x: number;
  readonly y: number;
}

/** Each thing stands right of all that it rests on, and level with the first of them where there is room. */
function layOut(things: readonly Thing[]): Map<string, Placed> {
  const known = new Map(things.map((thing) => [thing.key, thing]));
  const placed = new Map<string, Placed>();
  const free = new Map<number, number>();
  const begun = new Set<string>();
  function place(thing: Thing | undefined): Placed | undefined {
    // Versions have no cycles, but the ids that they share can.
    if (!thing || begun.has(thing.key)) return thing && placed.get(thing.key);
    begun.add(thing.key);
    const grounds = thing.dependsOn.flatMap((key) => place(known.get(key)) ?? []);
    const x = Math.max(0, ...grounds.map((ground) => ground.x + BOX.width + BOX.across));
    const y = Math.max(free.get(x) ?? 0, grounds[0]?.y ?? 0);
    free.set(x, y + BOX.height + BOX.down);
    return placed.set(thing.key, { thing, x, y }).get(thing.key);
  }
  things.forEach(place);
  return placed;
}

/** `key`, all that it rests on, and all that rests on it. */
function lineOf(key: string, things: readonly Thing[]): Set<string> {
  const [up, down] = [new Set([key]), new Set([key])];
  for (const at of up) for (const ground of things.find((thing) => thing.key === at)?.dependsOn ?? []) up.add(ground);
  for (const at of down) for (const thing of things) if (thing.dependsOn.includes(at)) down.add(thing.key);
  return new Set([...up, ...down]);
}

/** An edge that skips a column runs between the rows, so that it never seems to join a box that it passes. */
function edge(from: Placed, to: Placed): string {
  const [x, y, endY] = [from.x + BOX.width, from.y + BOX.height / 2, to.y + BOX.height / 2];
  const curve = (left: number, a: number, b: number): string =>
    `C${left + BOX.across / 2},${a} ${left + BOX.across / 2},${b} ${left + BOX.across},${b}`;
  const [last, lane] = [to.x - BOX.across, from.y + BOX.height + BOX.down / 2];
  const way = last === x ? curve(x, y, endY) : `${curve(x, y, lane)} H${last} ${curve(last, lane, endY)}`;
  return `M${x},${y} ${way} m-6,-4 l6,4 l-6,4`;
}

export function Graph({ ledger: { graph } }: { ledger: LedgerView }) {
  const [chosen, setChosen] = useState<string>();
  const placed = useMemo(() => layOut(graph.things), [graph]);
  if (placed.size === 0)
    return (
      <Empty title="Nothing depends on anything yet">
        A decision or an effect that names what it rests on appears here, with its grounds.
      </Empty>
    );
  const boxes = [...placed.values()];
  const size = {
    width: Math.max(...boxes.map(({ x }) => x)) + BOX.width,
    height: Math.max(...boxes.map(({ y }) => y)) + BOX.height + BOX.down,
  };
  const detail = placed.get(chosen ?? "")?.thing;
  const line = detail && lineOf(detail.key, graph.things);
  const faint = (...keys: string[]): string => (line && !keys.every((key) => line.has(key)) ? "faint" : "");
  return (
    <>
      <p class="quiet detail">
        {detail ? (
          <>
            <span class="mono">{detail.key}</span> {detail.text} <Cite to={detail.ref} />
          </>
        ) : (
          `Each rests on those to its left. Choose one to follow its line.${graph.more > 0 ? ` ${graph.more} older ones are left out.` : ""}`
        )}
      </p>
      <div class="graph">
        <div style={{ width: `${size.width}px`, height: `${size.height}px` }}>
          <svg {...size} aria-hidden="true">
            {boxes.flatMap((box) =>
              box.thing.dependsOn.map((key) => {
                const ground = placed.get(key);
                return (
                  ground && (
                    <path key={`${key} ${box.thing.key}`} class={faint(key, box.thing.key)} d={edge(ground, box)} />
                  )
                );
              }),
            )}
          </svg>
          {boxes.map(({ thing: { key, kind, text, status }, x, y }) => (
            <button
              key={key}
              type="button"
              class={`box ${toneOf(status)} ${faint(key)}`}
              style={{ left: `${x}px`, top: `${y}px`, width: `${BOX.width}px`, height: `${BOX.height}px` }}
              aria-pressed={key === chosen}
              onClick={() => setChosen(key === chosen ? undefined : key)}
            >
              <span class="kind">
                {kind} <Status is={status} />
              </span>
              <span class="text">{text}</span>
            </button>
          ))}
        </div>
      </div>
    </>
  );
}
