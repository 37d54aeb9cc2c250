import { createHash } from "node:crypto";

/** Stands in for text that must be recognised later but not kept. */
export function digest(content: string | Uint8Array): string {
  return createHash("sha256").update(content).digest("hex").slice(0, 12);
}
