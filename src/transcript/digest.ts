/** Stands in for text that must be recognised later but not kept. */
export function digest(content: string | Uint8Array): string {
  // Not imported, since the hook before a call seldom needs it and it takes 3 ms to load.
  const { createHash } = process.getBuiltinModule("node:crypto");
  return createHash("sha256").update(content).digest("hex").slice(0, 12);
}
