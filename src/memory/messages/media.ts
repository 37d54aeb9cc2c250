// Images, files and sound in a message, and about what providers charge for them.
import { imageMeta } from "image-meta";
import { type Fields, fields, isFields, str } from "../../transcript/json.js";
import { isBinary } from "./serialize.js";

export interface Media {
  /** Such as `image/png`, or the part's own type where it names none. */
  readonly type: string;
  /** Empty for a URL or an uploaded file's id. */
  readonly bytes: Buffer;
}

const MEDIA_PART = /^(input_)?(image|file|audio|video)([-_]\w+)*$|^(document|media|computer_screenshot)$/;
const NOT_MEDIA = /_(call|citation|path|result|output)$/;
const GEMINI_KEYS = ["inlineData", "inline_data", "fileData", "file_data"];
const DATA_KEYS = [
  "data",
  "base64",
  "url",
  "image",
  "image_url",
  "file",
  "file_data",
  "audio",
  "input_audio",
  "source",
];
const TYPE_KEYS = ["mediaType", "media_type", "mimeType", "mime_type"];

/** The data may be a few objects down, with its type named on the way. */
function dataIn(value: unknown, type: string): Media | undefined {
  if (isBinary(value)) return { type, bytes: Buffer.from(new Uint8Array(value)) };
  if (typeof value === "string") {
    const [header = "", named] = /^data:([^;,]{0,100})[^,]{0,100},/.exec(value) ?? [];
    const isAddress = !header && /^[a-z][a-z\d+]{1,10}:/i.test(value);
    return { type: named || type, bytes: Buffer.from(isAddress ? "" : value.slice(header.length), "base64") };
  }
  if (!isFields(value)) return undefined;
  const named = TYPE_KEYS.map((key) => str(value[key])).find(Boolean) ?? type;
  if (value.type === "text") return { type: "text/plain", bytes: Buffer.from(str(value.data ?? value.text)) };
  const key = DATA_KEYS.find((name) => value[name]);
  return (key && dataIn(value[key], named)) || { type: named, bytes: Buffer.alloc(0) };
}

/** What a part holds, if it is an image, a file or sound in any library's shape. */
export function mediaOf(part: Fields): Media | undefined {
  const nested = GEMINI_KEYS.map((key) => part[key]).find(isFields);
  if (nested) return dataIn(nested, "file");
  const type = str(part.type);
  if (!MEDIA_PART.test(type) || NOT_MEDIA.test(type) || fields(part.source).type === "content") return undefined;
  const hasData = [...DATA_KEYS, "file_id", "fileId", "file_url"].some((key) => part[key]);
  return hasData ? dataIn(part, type) : undefined;
}

export const isText = ({ type }: Media): boolean => /^text\/|[/+](json|xml|yaml)$/.test(type);

/** The tokens assumed for media whose size cannot be seen. It is about the most that an image usually costs. */
const UNSEEN = 1500;
/** Anthropic's rate, which is the highest, and its limit for the models that take large images. */
const IMAGE = { pixelsPerToken: 750, least: 100, most: 4800 };
/** A page is charged as its text and as an image. Its size stands in where the pages are listed in compressed form. */
const PDF = { perPage: 2300, bytesPerPage: 60_000 };
/** Gemini's rates by the second, at common bit rates. */
const BYTES_PER_TOKEN = { audio: 500, video: 1000 };

function imageTokens(bytes: Buffer): number {
  try {
    const { width = 0, height = 0 } = imageMeta(bytes);
    return Math.min(IMAGE.most, Math.max(IMAGE.least, Math.ceil((width * height) / IMAGE.pixelsPerToken)));
  } catch {
    return UNSEEN;
  }
}

function pdfTokens(bytes: Buffer): number {
  const pages = bytes.toString("latin1").match(/\/Type\s{0,2}\/Page\b/g)?.length;
  return PDF.perPage * (pages ?? Math.ceil(bytes.length / PDF.bytesPerPage));
}

export function mediaTokens(media: Media, count: (text: string) => number): number {
  const { type, bytes } = media;
  if (bytes.length === 0) return UNSEEN;
  if (isText(media)) return count(bytes.toString());
  if (bytes.toString("latin1", 0, 4) === "%PDF") return pdfTokens(bytes);
  const timed = (["audio", "video"] as const).find((kind) => type.includes(kind));
  return timed ? Math.ceil(bytes.length / BYTES_PER_TOKEN[timed]) : imageTokens(bytes);
}
