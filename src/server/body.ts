import type { IncomingMessage } from "node:http";
import { HeldoverError } from "../error.js";

const tooLarge = (most: number) =>
  new HeldoverError("too-large", `The body is over this server's limit of ${most.toLocaleString("en")} bytes.`);

/** Hands a body to `take` piece by piece. One that is too large is refused by its header, or as soon as it shows. */
export function receive(
  incoming: IncomingMessage,
  { most, idleMs }: { readonly most: number; readonly idleMs: number },
  take: (chunk: Buffer) => void,
): Promise<void> {
  return new Promise((resolve, reject) => {
    const { "content-length": length, "content-encoding": encoding = "identity" } = incoming.headers;
    if (Number(length) > most) throw tooLarge(most);
    if (encoding !== "identity") throw new HeldoverError("unsupported-encoding", "Send the body uncompressed.");
    const cutShort = () => new HeldoverError("cut-short", "The body stopped before its end.");
    if (incoming.destroyed) throw cutShort();
    let size = 0;
    const timer = setTimeout(() => incoming.destroy(), idleMs);
    const end = (error?: unknown): void => {
      clearTimeout(timer);
      incoming.off("data", onData).off("close", onClose);
      if (error) reject(error);
      else resolve();
    };
    const onClose = () => end(cutShort());
    const onData = (chunk: Buffer): void => {
      timer.refresh();
      size += chunk.length;
      try {
        if (size > most) throw tooLarge(most);
        take(chunk);
      } catch (error) {
        end(error);
      }
    };
    incoming.on("data", onData).once("close", onClose).once("end", end);
  });
}

/** Runs `use` on a whole body. All the bodies in use at once stay within `total` bytes. */
export function createBodies(limits: { readonly most: number; readonly total: number; readonly idleMs: number }) {
  let held = 0;
  return async <T>(incoming: IncomingMessage, use: (body: Buffer) => Promise<T>): Promise<T> => {
    const chunks: Buffer[] = [];
    let size = 0;
    try {
      await receive(incoming, limits, (chunk) => {
        size += chunk.length;
        held += chunk.length;
        if (held > limits.total) throw new HeldoverError("server-busy", "Too many large bodies are here. Try again.");
        chunks.push(chunk);
      });
      return await use(Buffer.concat(chunks.splice(0), size));
    } finally {
      held -= size;
    }
  };
}
