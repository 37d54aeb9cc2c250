// Folding and packing hold a thread for as long as a transcript is long, so they run beside the one that takes requests.
import { once } from "node:events";
import { Worker } from "node:worker_threads";
import { HeldoverError } from "../error.js";
import { type Answer, refusalOf } from "./faults.js";
import type { Limits } from "./limits.js";
import type { StorePlace } from "./served-store.js";
import type { Job, Work } from "./work.js";

/** Beside this module once it is bundled, and in `dist` when it runs from source. */
const ENTRY = new URL(`${import.meta.url.endsWith(".ts") ? "../../dist/" : ""}server-worker.js`, import.meta.url);

interface Task {
  readonly job: Job;
  readonly large: boolean;
  readonly finish: (answer: Answer) => void;
}

export interface Workers {
  readonly run: Work;
  /** Jobs that are running or waiting. */
  load(): number;
  close(): Promise<void>;
}

/** Threads start when they are first needed. One that overruns its time or its memory is replaced. */
export function createWorkers(place: StorePlace, size: number, limits: Limits): Workers {
  const idle: Worker[] = [];
  const busy = new Map<Worker, Task>();
  const queue: Task[] = [];

  function release(worker: Worker, answer: Answer): void {
    busy.get(worker)?.finish(answer);
    busy.delete(worker);
    assign();
  }

  function start(): Worker {
    const resourceLimits = { maxOldGenerationSizeMb: limits.workerHeapMb };
    const worker = new Worker(ENTRY, { workerData: place, resourceLimits });
    worker.on("message", (answer: Answer) => {
      if (!busy.has(worker)) return;
      idle.push(worker);
      release(worker, answer);
    });
    let fault: unknown = new Error("A worker exited");
    worker.on("error", (error: NodeJS.ErrnoException) => {
      const tooLarge = new HeldoverError("too-large", `That needs over ${limits.workerHeapMb} MB of memory.`);
      fault = error.code === "ERR_WORKER_OUT_OF_MEMORY" ? tooLarge : error;
    });
    worker.on("exit", () => {
      if (idle.includes(worker)) idle.splice(idle.indexOf(worker), 1);
      release(worker, refusalOf(fault));
    });
    return worker;
  }

  function assign(): void {
    while (busy.size < size) {
      const roomForLarge = [...busy.values()].filter(({ large }) => large).length < Math.max(1, size - 1);
      const next = queue.findIndex(({ large }) => roomForLarge || !large);
      const [task] = next < 0 ? [] : queue.splice(next, 1);
      if (!task) return;
      // The one that finished last has the warmest caches.
      const worker = idle.pop() ?? start();
      busy.set(worker, task);
      const { buffer, byteLength } = task.job.body;
      worker.postMessage(task.job, task.large && buffer.byteLength === byteLength ? [buffer as ArrayBuffer] : []);
    }
  }

  function abandon(task: Task, why: HeldoverError): void {
    task.finish(refusalOf(why));
    if (queue.includes(task)) queue.splice(queue.indexOf(task), 1);
    for (const [worker, its] of busy) {
      if (its !== task) continue;
      busy.delete(worker);
      void worker.terminate();
    }
  }

  return {
    run: (job) =>
      new Promise((resolve) => {
        if (queue.length >= limits.queuedJobs) {
          return resolve(refusalOf(new HeldoverError("server-busy", "Too many jobs wait for a worker. Try again.")));
        }
        const late = () => abandon(task, new HeldoverError("timeout", `That took over ${limits.heavyMs / 1000} s.`));
        const timer = setTimeout(late, limits.heavyMs);
        const finish = (answer: Answer): void => {
          clearTimeout(timer);
          resolve(answer);
        };
        const task = { job, large: job.body.byteLength > limits.smallJobBytes, finish };
        queue.push(task);
        assign();
      }),
    load: () => busy.size + queue.length,
    async close() {
      const exits = [...idle, ...busy.keys()].map((worker) => once(worker, "exit").catch(() => {}));
      const stopped = new HeldoverError("timeout", "The server stopped before that was done.");
      for (const task of [...queue, ...busy.values()]) abandon(task, stopped);
      for (const worker of idle) worker.postMessage("close");
      await Promise.all(exits);
    },
  };
}
