export type CountTokens = (text: string) => number;

/** Counts in o200k_base. Loading its table is the slowest part of a short run, so it waits until a count is needed. */
export async function loadTokenCounter(): Promise<CountTokens> {
  const { countTokens } = await import("gpt-tokenizer/encoding/o200k_base");
  // A transcript may hold `<|endoftext|>`, which is text like any other here.
  const options = { disallowedSpecial: new Set<string>() };
  return (text) => countTokens(text, options);
}
