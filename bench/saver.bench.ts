// LedgerSaver against LangGraph's SqliteSaver, on a graph whose every step adds a message of 500 characters.
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdtempSync, readdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { AIMessage } from "@langchain/core/messages";
import { END, MessagesAnnotation, MessagesDeltaValue, START, StateGraph, StateSchema } from "@langchain/langgraph";
import { openLedger } from "heldover";
import { LedgerSaver } from "heldover/langgraph";
import { setting } from "./measure.js";

const STEPS = setting("STEPS", 1000);
const ROUNDS = setting("ROUNDS", 2);

const peers = join(import.meta.dirname, "peers");
if (!existsSync(join(peers, "node_modules"))) {
  console.error("Installing the official saver into bench/peers. It compiles SQLite, which takes a few minutes.");
  // Without its peers, so that it uses the same LangChain as the graph does.
  const flags = ["--legacy-peer-deps", "--no-package-lock", "--no-audit", "--no-fund"];
  if (spawnSync("npm", ["install", ...flags], { cwd: peers, stdio: ["ignore", 2, 2] }).status !== 0) process.exit(2);
}
const { SqliteSaver } = await import("./peers/node_modules/@langchain/langgraph-checkpoint-sqlite/dist/index.js");

async function official(path: string) {
  const saver = SqliteSaver.fromConnString(path);
  saver.setup();
  saver.db.pragma("synchronous=FULL");
  return { saver, close: () => saver.db.close() };
}

async function ours(path: string) {
  const ledger = await openLedger(path);
  return { saver: new LedgerSaver(ledger), close: () => ledger.close() };
}

const Delta = new StateSchema({ messages: MessagesDeltaValue });
const SUBJECTS = [
  { name: "SqliteSaver", open: official, state: MessagesAnnotation },
  { name: "SqliteSaver, graph changed to delta channels", open: official, state: Delta },
  { name: "LedgerSaver", open: ours, state: MessagesAnnotation },
  { name: "LedgerSaver, graph changed to delta channels", open: ours, state: Delta },
  {
    name: "No checkpointer (the floor)",
    open: async () => ({ saver: undefined, close() {} }),
    state: MessagesAnnotation,
  },
];

/** Different at every step, and no easier to compress than real text. */
const textOf = (step: number) => createHash("shake256", { outputLength: 375 }).update(String(step)).digest("base64");

async function run({ open, state }: (typeof SUBJECTS)[number]) {
  const folder = mkdtempSync(join(process.env.HOME, "saver-"));
  const { saver, close } = await open(join(folder, "graph.db"));
  const graph = new StateGraph(state)
    .addNode("step", ({ messages }) => ({ messages: [new AIMessage(textOf(messages.length))] }))
    .addEdge(START, "step")
    .addConditionalEdges("step", ({ messages }) => (messages.length < STEPS ? "step" : END))
    .compile({ checkpointer: saver });
  const config = { configurable: { thread_id: "bench" }, recursionLimit: STEPS + 10, durability: "sync" };
  const [cpu, started] = [process.cpuUsage(), performance.now()];
  await graph.invoke({ messages: [] }, config);
  const [{ user, system }, ended] = [process.cpuUsage(cpu), performance.now()];
  const read = saver && (await graph.getState(config)).values.messages;
  const readMs = performance.now() - ended;
  if (saver && (read.length !== STEPS || read.some(({ content }, i) => content !== textOf(i))))
    throw new Error("The saved messages are not the ones that the graph made.");
  await close();
  const bytes = readdirSync(folder).reduce((sum, file) => sum + statSync(join(folder, file)).size, 0);
  rmSync(folder, { recursive: true });
  return { perSecond: (STEPS * 1000) / (ended - started), cpuMs: (user + system) / 1000 / STEPS, bytes, readMs };
}

const best = [];
for (let round = 0; round < ROUNDS; round++) {
  for (const [i, subject] of SUBJECTS.entries()) {
    const result = await run(subject);
    const cpuMs = Math.min(result.cpuMs, best[i]?.cpuMs ?? result.cpuMs);
    best[i] = { ...(best[i]?.perSecond > result.perSecond ? best[i] : result), cpuMs };
  }
}

console.log(`${STEPS} steps, each synced to disk (synchronous=FULL). The best of ${ROUNDS} interleaved rounds.\n`);
console.log(
  "| Checkpointer | Steps/s | Against SqliteSaver | CPU a step, ms | On disk, MB | Read the last state, ms |\n|---|--:|--:|--:|--:|--:|",
);
for (const [i, { perSecond, cpuMs, bytes, readMs }] of best.entries()) {
  const stored = bytes > 0 ? `${(bytes / 1e6).toFixed(1)} | ${readMs.toFixed(0)}` : " | ";
  console.log(
    `| ${SUBJECTS[i].name} | ${perSecond.toFixed(0)} | ${(perSecond / best[0].perSecond).toFixed(2)}× | ${cpuMs.toFixed(2)} | ${stored} |`,
  );
}
