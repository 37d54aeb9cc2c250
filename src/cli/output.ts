// biome-ignore lint/suspicious/noControlCharactersInRegex: these are what it removes
const CONTROL = /[\u0000-\u0008\u000b-\u001f\u007f-\u009f\u202a-\u202e\u2066-\u2069]/g;

/** Transcripts hold escape codes. Shown as they are, they could rewrite the reader's terminal. */
export function neutralise(text: string): string {
  return text.replaceAll("\r\n", "\n").replace(CONTROL, "\ufffd");
}

/** A result, to stdout. */
export function print(text: string): void {
  process.stdout.write(neutralise(text.endsWith("\n") ? text : `${text}\n`));
}

export function printJson(value: unknown): void {
  const escaped = (char: string): string => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`;
  process.stdout.write(`${JSON.stringify(value, null, 2).replace(CONTROL, escaped)}\n`);
}

/** A message, to stderr. */
export function warn(message: string): void {
  process.stderr.write(`heldover: ${neutralise(message)}\n`);
}
