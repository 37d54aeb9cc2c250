// A mentor gives a newcomer coding conventions over dozens of chats, and changes them. Which does the handoff show as rules?
// The chats in conventions/ are made up, by a model that had seen no code. HELDOVER_BENCH_CHATS names another such file,
// and HELDOVER_BENCH_MISSES=1 lists what went wrong.
import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { createHandoff } from "../src/index.js";
import { setting } from "./measure.js";

/** `{{thing=value|the mentor's sentence}}` */
const MARK = /\{\{([^=|]+)=([^|]+)\|(.+?)\}\}/g;

/** One value for one thing, with each sentence that gave it before it changed. */
interface Convention {
  readonly thing: string;
  readonly value: string;
  readonly sentences: string[];
}

function conventionsIn(history: string): Convention[] {
  const conventions: Convention[] = [];
  for (const [, thing = "", value = "", sentence = ""] of history.matchAll(MARK)) {
    const last = conventions.findLast((one) => one.thing === thing);
    if (last?.value === value) last.sentences.push(sentence);
    else conventions.push({ thing, value, sentences: [sentence] });
  }
  return conventions;
}

async function quotedAsRules(history: string): Promise<string[]> {
  const messages = [...history.replace(MARK, "$3").matchAll(/^(mentor|newcomer): (.*)/gm)].map(([, who, content]) => ({
    role: who === "mentor" ? "user" : "assistant",
    content,
  }));
  const { text } = await createHandoff(messages);
  const section = text.split(/^## /m).find((part) => part.startsWith("Rules and decisions")) ?? "";
  return [...section.matchAll(/^> (.*?)(?: \[[\w:.]+\])?$/gm)].map(([, quote = ""]) => quote);
}

const shows = (quote: string, { value, sentences }: Convention): boolean =>
  sentences.some((said) => quote.includes(said) || (said.includes(quote) && quote.includes(value)));
const share = (some: readonly unknown[], all: readonly unknown[]): string =>
  `${some.length} of ${all.length} (${Math.round((100 * some.length) / all.length)}%)`;

const folder = join(import.meta.dirname, "conventions");
const given = setting("CHATS");
console.log("| Chats | Current ones shown | Replaced ones shown | Quotes that are no convention |\n|---|---|---|---|");
for (const file of given ? [given] : readdirSync(folder).map((name) => join(folder, name))) {
  const found: (Convention & { isCurrent: boolean; isShown: boolean })[] = [];
  const quoted: { quote: string; isOther: boolean }[] = [];
  for (const history of readFileSync(file, "utf8").split(/^=== /m).slice(1)) {
    const conventions = conventionsIn(history);
    const quotes = await quotedAsRules(history);
    for (const one of conventions) {
      const isCurrent = one === conventions.findLast(({ thing }) => thing === one.thing);
      found.push({ ...one, isCurrent, isShown: quotes.some((quote) => shows(quote, one)) });
    }
    quoted.push(...quotes.map((quote) => ({ quote, isOther: !conventions.some((one) => shows(quote, one)) })));
  }
  const shown = (current: boolean): string => {
    const all = found.filter(({ isCurrent }) => isCurrent === current);
    return share(
      all.filter(({ isShown }) => isShown),
      all,
    );
  };
  const others = quoted.filter(({ isOther }) => isOther);
  console.log(`| ${basename(file, ".txt")} | ${shown(true)} | ${shown(false)} | ${share(others, quoted)} |`);
  for (const { isCurrent, isShown, thing, sentences } of setting("MISSES", 0) ? found : [])
    if (isCurrent !== isShown) console.error(`${isCurrent ? "Missing" : "Stale"}, ${thing}: ${sentences.join(" / ")}`);
}
