import type { Moment, Payload } from "../host.js";
import { hostNamed } from "../hosts.js";
import { logFault } from "./activity.js";
import { respond, type WithLedger } from "./respond.js";
import { LIMITS, within } from "./time-limit.js";
import { beginVisit } from "./visit.js";

interface Answer {
  readonly about?: Moment["kind"];
  readonly output?: string;
}

/** Longer than the work with the ledger may take, so that it ends only what nothing else did. */
const lastResort = ({ kind }: Moment): number =>
  2 * LIMITS.ledger + (kind === "start" || kind === "request" ? LIMITS.window : 0);

function objectIn(text: string): Payload | undefined {
  try {
    const value = JSON.parse(text.trimStart());
    return typeof value === "object" && value !== null ? value : undefined;
  } catch {
    // Its message quotes the text, cut at a place that could hide a credential from masking.
    return undefined;
  }
}

/** The payload, as soon as it is whole: a host need not close the stream. */
function readPayload(input: NodeJS.ReadableStream): Promise<Payload> {
  return new Promise((resolve, reject) => {
    let text = "";
    input.setEncoding("utf8").on("error", reject);
    input.on("data", (chunk: string) => {
      text += chunk;
      const payload = chunk.trimEnd().endsWith("}") && objectIn(text);
      if (payload) resolve(payload);
    });
    input.on("end", () =>
      reject(new Error(text.trim() === "" ? "the host sent no payload" : "the host's payload is not a JSON object")),
    );
  });
}

/** What to print for a host's payload. It never throws: a fault is logged, and the host gets no answer and goes on. */
export async function runHook(name: string, input: NodeJS.ReadableStream, withLedger: WithLedger): Promise<Answer> {
  let fault = (error: unknown): void => logFault({ host: name }, error);
  try {
    const reading = within(LIMITS.ledger, "reading the host's payload", readPayload(input));
    // Read all the same, or the host would be writing to a closed pipe.
    if (process.env.HELDOVER_HOOKS === "off")
      return await reading.then(
        () => ({}),
        () => ({}),
      );
    const payload = await reading;
    const host = hostNamed(name);
    const call = host.hooks.read(payload);
    if (!call) return {};
    const visit = await beginVisit(host, call);
    fault = visit.fault;
    const reply = await within(lastResort(call.moment), "the hook", respond(visit, withLedger));
    const silent = !(reply.context || reply.denial || reply.notice);
    return { about: call.moment.kind, output: silent ? "" : `${JSON.stringify(host.hooks.write(reply, payload))}\n` };
  } catch (error) {
    fault(error);
    return {};
  }
}
