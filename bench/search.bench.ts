// Ranked search over the archive, beside two ways of scanning the same events in the same database.
import { join } from "node:path";
import { decodeBody } from "../src/ledger/archive/event-row.js";
import { openLedger } from "../src/ledger/open.js";
import { openStore } from "../src/ledger/store/open.js";
import { eventText } from "../src/transcript/event-text.js";
import { draws } from "../test/draws.js";
import { POSTGRES_BIN, startPostgres } from "../test/postgres-server.js";
import { median, setting } from "./measure.js";

const EVENTS = setting("EVENTS", 200_000);
const PER_SESSION = 1000;
const VOCABULARY = 50_000;
const draw = draws(3);

// Made-up sessions. Words follow Zipf's law, as they do in real ones, so queries run from very common to unique.
const words = Array.from({ length: VOCABULARY }, draw.name);
const word = () => words[Math.floor(VOCABULARY ** draw.uniform()) - 1];
const many = (count, make, separator = " ") => Array.from({ length: count }, make).join(separator);
const identifier = () => word() + many(2, () => word().replace(/^./, (first) => first.toUpperCase()), "");
const chinese = () =>
  many(draw.int(10, 40), () => String.fromCodePoint(0x4e00 + Math.floor(3000 ** draw.uniform())), "");
const line = () => `src/${word()}.ts:${draw.int(1, 900)}: ${identifier()} ${many(draw.int(3, 9), word)}`;

function eventAt(i) {
  const ref = `s${Math.floor(i / PER_SESSION)}:${(i % PER_SESSION) + 1}`;
  if (i % 40 === 0)
    return { kind: "message", author: "human", ref, text: i % 200 === 0 ? chinese() : many(draw.int(5, 25), word) };
  if (i % 5 === 0) return { kind: "message", author: "agent", ref, text: many(draw.int(10, 50), word) };
  if (i % 2 === 0) {
    const text = `${many(Math.ceil(20 ** draw.uniform()), line, "\n")}\ncommit ${draw.hex(12)}`;
    return { kind: "result", author: "tool", ref, call: `c${i - 1}`, outcome: "ok", text };
  }
  const command = `rg ${identifier()} src/${word()}`;
  return {
    kind: "call",
    author: "agent",
    ref,
    id: `c${i}`,
    tool: "Bash",
    input: { command },
    action: { kind: "shell", command },
  };
}

const events = Array.from({ length: EVENTS }, (_, i) => eventAt(i));
const texts = events.map(eventText);
const taken = (pattern) => () => {
  for (;;) {
    const found = pattern.exec(texts[draw.int(0, EVENTS - 1)]);
    if (found) return found[1];
  }
};
const QUERIES = Object.entries({
  "an id": taken(/commit (\w+)/),
  "an identifier": taken(/\b([a-z]+[A-Z]\w+)/),
  "a word of middling frequency": () => words[draw.int(200, 2000)],
  "one of the 10 commonest words": () => words[draw.int(0, 9)],
  "five words that the user said": taken(/^((?:[a-z]+ ){4}[a-z]+)/),
  "four Chinese characters": taken(/(\p{sc=Han}{4})/u),
}).map(([kind, make]) => ({ kind, queries: Array.from({ length: 9 }, make) }));

async function timed(work) {
  const start = performance.now();
  const value = await work();
  return { ms: performance.now() - start, value };
}

async function measure(store, where) {
  const ledger = await openLedger(where);
  const { sql } = await openStore(where, {});
  const loading = await timed(async () => {
    for (let i = 0; i < EVENTS; i += PER_SESSION) {
      await ledger.archive.append({ branch: `b${i}`, events: events.slice(i, i + PER_SESSION) });
    }
  });
  await sql.run("CREATE TABLE plain (text TEXT)");
  for (let i = 0; i < EVENTS; i += 5000)
    await sql.write([{ into: "plain", rows: texts.slice(i, i + 5000).map((text) => ({ text })) }]);
  if (sql.dialect === "postgres") await sql.run("VACUUM ANALYZE");

  async function scanArchive(query) {
    let found = 0;
    for (let after = "", rows = [0]; rows.length > 0; after = rows.at(-1)?.digest) {
      const page =
        "SELECT digest, bytes FROM heldover_bodies WHERE project = 'default' AND digest > $1 ORDER BY digest LIMIT 5000";
      rows = await sql.all(page, [after]);
      for (const { bytes } of rows) if (decodeBody(bytes).toLowerCase().includes(query.toLowerCase())) found++;
    }
    return found;
  }
  const like = `SELECT COUNT(*) FROM plain WHERE text ${sql.dialect === "postgres" ? "ILIKE" : "LIKE"} $1`;
  const scan = await timed(() => scanArchive(QUERIES[0].queries[0]));
  if (scan.value === 0) throw new Error("the scan found nothing");

  for (const { kind, queries } of QUERIES) {
    const searches = [];
    for (const query of queries) {
      const { ms, value } = await timed(() => ledger.archive.search({ query }));
      if (value.length === 0) throw new Error(`the search for ${query} found nothing`);
      searches.push(ms);
    }
    const plain = await timed(() => sql.all(like, [`%${queries[0]}%`]));
    const search = median(searches);
    const beside = ({ ms }) => `${ms.toFixed(0)} ms (${(ms / search).toFixed(0)}×)`;
    console.log(`| ${store} | ${kind} | ${search.toFixed(1)} ms | ${beside(scan)} | ${beside(plain)} |`);
  }
  await Promise.all([ledger.close(), sql.close()]);
  return `${store} archived ${Math.round((EVENTS / loading.ms) * 1000).toLocaleString("en")} events a second.`;
}

const megabytes = Math.round(texts.reduce((sum, text) => sum + Buffer.byteLength(text), 0) / 1e6);
console.log(
  `${EVENTS.toLocaleString("en")} events with ${megabytes} MB of text. Each search is the median of 9 queries.\n`,
);
console.log("| Store | Query | Search | Scan of the archive | LIKE over an uncompressed copy |\n|---|---|--:|--:|--:|");
const only = setting("STORE");
const notes = only === "postgres" ? [] : [await measure("SQLite", join(process.env.HOME, "search.db"))];
if (only !== "sqlite" && POSTGRES_BIN) {
  const server = await startPostgres();
  try {
    notes.push(await measure("PostgreSQL", await server.create()));
  } finally {
    await server.stop();
  }
} else if (!POSTGRES_BIN) notes.push("PostgreSQL is not installed, so it was left out.");
console.log(`\n${notes.join(" ")}`);
