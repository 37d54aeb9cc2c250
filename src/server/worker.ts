// A worker thread's entry. It has a connection of its own, and answers one job at a time.
import { parentPort, workerData } from "node:worker_threads";
import type { Store } from "../ledger/store/context.js";
import { refusalOf } from "./faults.js";
import { openServedStore } from "./served-store.js";
import { createWork, type Job, type Work } from "./work.js";

let store: Store | undefined;
let work: Work | undefined;

async function answer(job: Job) {
  // Opened by the first job that finds the database up.
  store ??= await openServedStore(workerData);
  work ??= createWork(store);
  return work(job);
}

parentPort?.on("message", async (job: Job | "close") => {
  if (job !== "close") return parentPort?.postMessage(await answer(job).catch(refusalOf));
  await store?.sql.close();
  process.exit();
});
