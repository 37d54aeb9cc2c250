// biome-ignore lint/suspicious/noControlCharactersInRegex: these are what it removes
export const CONTROL = /[\u0000-\u0008\u000b-\u001f\u007f-\u009f\u202a-\u202e\u2066-\u2069]/g;

/** Transcripts hold escape codes. Shown as they are, they could rewrite the reader's terminal. */
export function neutralise(text: string): string {
  return text.replaceAll("\r\n", "\n").replace(CONTROL, "\ufffd");
}
