import { digest } from "../digest.js";
import { type Fields, fields, list, printed, str, textOf, unpacked } from "../json.js";
import { format as messages } from "./messages/reader.js";

interface Span {
  /** Milliseconds since 1970. */
  readonly start: number;
  readonly trace: string;
  readonly attributes: Fields;
}

/** An OTLP attribute's value is an object with one field, named for its type. */
function plain(value: unknown, depth = 0): unknown {
  const { arrayValue, kvlistValue, intValue } = fields(value);
  if (depth > 16) return undefined;
  if (arrayValue) return list(fields(arrayValue).values).map((item) => plain(item, depth + 1));
  if (kvlistValue) return attributesOf(fields(kvlistValue).values, depth + 1);
  return intValue === undefined ? (Object.values(fields(value))[0] ?? value) : Number(printed(intValue));
}

function attributesOf(pairs: unknown, depth = 0): Fields {
  return Object.fromEntries(list(pairs).map((pair) => [str(fields(pair).key), plain(fields(pair).value, depth)]));
}

/** The spans of a Jaeger, Tempo or OTLP export. */
function spansOf(document: Fields): Span[] {
  const scopes = list(document.resourceSpans ?? document.batches).flatMap((batch) =>
    list(fields(batch).scopeSpans ?? fields(batch).instrumentationLibrarySpans),
  );
  return [...scopes, ...list(document.data), document]
    .flatMap((scope) => list(fields(scope).spans).map(fields))
    .map((span) => ({
      start: Number(printed(span.startTimeUnixNano)) / 1e6 || Number(printed(span.startTime)) / 1e3 || 0,
      trace: str(span.traceId ?? span.traceID),
      attributes: attributesOf(span.attributes ?? span.tags),
    }));
}

/** The fields under `prefix.0.`, `prefix.1.` and so on. */
function numbered(attributes: Fields, prefix: string): Fields[] {
  const groups = new Map<number, [string, unknown][]>();
  for (const [key, value] of Object.entries(attributes)) {
    const [, index, rest] = (key.startsWith(prefix) && /^\.(\d+)\.(.+)/.exec(key.slice(prefix.length))) || [];
    if (!rest) continue;
    if (!groups.has(Number(index))) groups.set(Number(index), []);
    groups.get(Number(index))?.push([rest, value]);
  }
  return [...groups].sort(([a], [b]) => a - b).map(([, entries]) => Object.fromEntries(entries));
}

/** Messages in the current convention, whose parts are tagged, as OpenAI chat messages. */
function fromParts(value: unknown): Fields[] {
  return list(unpacked(value))
    .map(fields)
    .flatMap(({ role, parts }): Fields[] => {
      const ofType = (type: string): Fields[] =>
        list(parts)
          .map(fields)
          .filter((part) => part.type === type);
      const results = ofType("tool_call_response").map((part) => ({
        role: "tool",
        tool_call_id: part.id,
        content: printed(part.response ?? part.result),
      }));
      const content = textOf(ofType("text").map((part) => part.content));
      return content || results.length === 0
        ? [...results, { role, content, tool_calls: ofType("tool_call") }]
        : results;
    });
}

function messagesOf(attributes: Fields, side: "input" | "output"): Fields[] {
  const flat = numbered(attributes, side === "input" ? "gen_ai.prompt" : "gen_ai.completion");
  if (flat.length === 0) return fromParts(attributes[`gen_ai.${side}.messages`]);
  return flat.map((message) => {
    const blocks = unpacked(message.content);
    const content = list(blocks).some((block) => fields(block).type) ? blocks : message.content;
    return { ...message, content, tool_calls: numbered(message, "tool_calls") };
  });
}

const keyOf = ({ role, content, tool_calls, tool_call_id }: Fields): string =>
  digest(printed([role, textOf(content).trim(), list(tool_calls).map((call) => fields(call).id), tool_call_id]));

/** Each model span repeats the history, and a nested span repeats it again, so a message is new only past its earlier count. */
function conversationOf(spans: readonly Span[]): Fields[] {
  const told = new Map<string, number>();
  return spans.flatMap(({ start, attributes }) => {
    const counts = new Map<string, number>();
    const usage = { input_tokens: attributes["gen_ai.usage.input_tokens"] ?? attributes["gen_ai.usage.prompt_tokens"] };
    const system = fromParts([{ role: "system", parts: unpacked(attributes["gen_ai.system_instructions"]) }]);
    const replies = messagesOf(attributes, "output").map((reply) => ({ ...reply, role: "assistant", usage }));
    const all = [...system.filter((message) => message.content), ...messagesOf(attributes, "input"), ...replies];
    const fresh = all.filter((message) => {
      const key = keyOf(message);
      const count = (counts.get(key) ?? 0) + 1;
      const isNew = count > (told.get(key) ?? 0);
      counts.set(key, count);
      if (isNew) told.set(key, count);
      return isNew;
    });
    return fresh.map((message) => ({ ...message, timestamp: start }));
  });
}

export const format: typeof messages = {
  ...messages,

  unpack(documents, out) {
    const spans = documents.flatMap(spansOf).sort((a, b) => a.start - b.start);
    const named = spans.find((span) => span.attributes["gen_ai.conversation.id"]);
    out.name(str(named?.attributes["gen_ai.conversation.id"] ?? spans[0]?.trace));
    return conversationOf(spans);
  },
};
