// Whether a step costs more as the history grows. Two conversations replay the same corpus steps side by side, one
// around its step 500 and one around its step 5,000, so that only the length of the history differs.
import { join } from "node:path";
import { createMemory, openLedger } from "heldover";
import { sessions } from "./memory/sessions.js";

const [EARLY, LATE] = [500, 5000];
const SPAN = 500;

/** Each step's new messages: a reply, its results, and whatever the user then said. */
const steps: string[] = [];
for await (const session of sessions(100_000)) {
  for (const [i, { before }] of session.steps.entries()) {
    const added = i === 0 ? before : [session.steps[i - 1].reply, ...before];
    steps.push(JSON.stringify(added).replaceAll('"toolCallId":"', `"toolCallId":"${steps.length}_`));
  }
  if (steps.length >= LATE + SPAN) break;
}

async function conversation(name: string) {
  const ledger = await openLedger(join(process.env.HOME, `${name}.db`));
  const onError = (error) => {
    throw error;
  };
  const memory = createMemory({ ledger, conversation: name, onError });
  const history = [];
  const time = { cpu: 0, elapsed: 0 };
  async function step(index: number, timed: boolean) {
    history.push(...JSON.parse(steps[index % steps.length]));
    const [cpu, started] = [process.cpuUsage(), performance.now()];
    await memory.prepare(history);
    const { user, system } = process.cpuUsage(cpu);
    if (!timed) return;
    time.cpu += (user + system) / 1000 / SPAN;
    time.elapsed += (performance.now() - started) / SPAN;
  }
  return { step, time, ledger };
}

const [early, late] = [await conversation("early"), await conversation("late")];
const shared = EARLY + SPAN / 2;
for (let i = 0; i < LATE - EARLY; i++) await late.step(shared + i, false);
for (let i = 0; i < shared; i++)
  for (const { step } of i % 2 ? [early, late] : [late, early]) await step(i, i >= shared - SPAN);
await Promise.all([early.ledger.close(), late.ledger.close()]);

const row = (name: string, cpu: number, elapsed: number) =>
  console.log(`| ${name} | ${cpu.toFixed(2)} | ${elapsed.toFixed(2)} |`);
console.log(
  `Heldover's own work per step on a SQLite file, given the whole history: the mean of ${SPAN} steps and their handoffs.\n`,
);
console.log("| Around step | CPU, ms | Elapsed, ms |\n|---|--:|--:|");
row("500", early.time.cpu, early.time.elapsed);
row("5,000", late.time.cpu, late.time.elapsed);
row("Ratio", late.time.cpu / early.time.cpu, late.time.elapsed / early.time.elapsed);
