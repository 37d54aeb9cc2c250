import { isUtf8 } from "node:buffer";

export interface Encoding {
  readonly name: "utf-8" | "utf-16le" | "utf-16be";
  /** The length of the byte order mark, if there is one. */
  readonly mark: number;
}

/** Without a byte order mark, UTF-16 shows in the zero half of each ASCII character. */
export function encodingOf(head: Uint8Array): Encoding {
  const [a, b, c, d] = head;
  if (a === 0xef && b === 0xbb && c === 0xbf) return { name: "utf-8", mark: 3 };
  if (a === 0xff && b === 0xfe) return { name: "utf-16le", mark: 2 };
  if (a === 0xfe && b === 0xff) return { name: "utf-16be", mark: 2 };
  if (a && b === 0 && c && d === 0) return { name: "utf-16le", mark: 0 };
  if (a === 0 && b && c === 0 && d) return { name: "utf-16be", mark: 0 };
  return { name: "utf-8", mark: 0 };
}

/** Windows-1252 differs from Latin-1 only at 0x80 to 0x9f. Node's own decoder for it treats the two alike in some releases. */
const WINDOWS_1252 = "€\u0081‚ƒ„…†‡ˆ‰Š‹Œ\u008dŽ\u008f\u0090‘’“”•–—˜™š›œ\u009džŸ";
const UTF8_SEQUENCE = /[\xc2-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}|[\xf0-\xf4][\x80-\xbf]{3}/;

/** UTF-8, with U+FFFD for damaged bytes. Bytes that hold no UTF-8 sequence at all were saved as Windows-1252. */
export function decodeUtf8(bytes: Buffer): string {
  if (isUtf8(bytes)) return bytes.toString();
  const latin1 = bytes.toString("latin1");
  if (UTF8_SEQUENCE.test(latin1)) return bytes.toString();
  return latin1.replace(/[\x80-\x9f]/g, (byte) => WINDOWS_1252.charAt(byte.charCodeAt(0) - 0x80));
}

/** A user's file as text: UTF-8, UTF-16 or Windows-1252, without its byte order mark, and with `\n` ending each line. */
export function decode(bytes: Uint8Array): string {
  const { name, mark } = encodingOf(bytes);
  const body = Buffer.from(bytes.buffer, bytes.byteOffset + mark, bytes.byteLength - mark);
  const text = name === "utf-8" ? decodeUtf8(body) : new TextDecoder(name).decode(body);
  return text.replace(/\r\n?/g, "\n");
}

/** Whether decoded text is really some other kind of data: more than one character in fifty is a control code. */
export function looksBinary(text: string): boolean {
  const head = text.slice(0, 4096);
  // biome-ignore lint/suspicious/noControlCharactersInRegex: control codes are what is being counted
  return (head.match(/[\x00-\x08\x0e-\x1a]/g)?.length ?? 0) * 50 > head.length;
}
