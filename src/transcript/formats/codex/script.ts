/** A tool call inside the JavaScript that Codex's `exec` tool runs. */
export interface InnerCall {
  readonly tool: string;
  readonly input: unknown;
}

const MAX_CALLS = 64;
const MAX_LITERAL_DEPTH = 16;
const ESCAPES: Readonly<Record<string, string>> = { n: "\n", t: "\t", r: "\r", "\n": "" };

function unescaped(body: string): string {
  return body.replace(/\\(?:u([0-9a-f]{4})|x([0-9a-f]{2})|(.))/gis, (_, unit, byte, letter) =>
    letter ? (ESCAPES[letter] ?? letter) : String.fromCharCode(Number.parseInt(unit ?? byte, 16)),
  );
}

type Token = { readonly quoted: boolean; readonly text: string };

/** Words, strings and single marks, without comments. A template keeps its `${…}` as written. */
function tokensOf(script: string): Token[] {
  const tokens: Token[] = [];
  const next = /\/\/.*|[\w$]+|\S/g;
  for (let match = next.exec(script); match; match = next.exec(script)) {
    const [text] = match;
    if (text === '"' || text === "'" || text === "`") {
      let end = next.lastIndex;
      while (end < script.length && script[end] !== text) end += script[end] === "\\" ? 2 : 1;
      const body = script.slice(next.lastIndex, end);
      const raw = text === "`" && tokens.at(-1)?.text === "raw";
      if (raw) tokens.splice(-3);
      tokens.push({ quoted: true, text: raw ? body : unescaped(body) });
      next.lastIndex = end + 1;
    } else if (!text.startsWith("//")) tokens.push({ quoted: false, text });
  }
  return tokens;
}

/** The calls that a script spells out, with the parts of their input that are literals or constants. Nothing is run. */
export function innerCalls(script: string): InnerCall[] {
  const tokens = tokensOf(script);
  const constants = new Map<string, unknown>();
  const calls: InnerCall[] = [];
  let at = 0;
  const mark = (ahead = 0): string => {
    const token = tokens[at + ahead];
    return token && !token.quoted ? token.text : "";
  };
  const atCall = (): boolean => mark() === "tools" && mark(1) === "." && mark(3) === "(";

  function object(depth: number): Record<string, unknown> {
    const entries: [string, unknown][] = [];
    for (let nested = 0; at < tokens.length && nested >= 0 && !atCall(); ) {
      const key = tokens[at]?.text ?? "";
      const opensEntry = nested === 0 && /^[{,]$/.test(mark(-1));
      if (opensEntry && mark(1) === ":") {
        at += 2;
        entries.push([key, literal(depth + 1)]);
        continue;
      }
      if (opensEntry && /^[,}]$/.test(mark(1))) entries.push([key, constants.get(key)]);
      if (/^[[{(]$/.test(mark())) nested++;
      if (/^[\]})]$/.test(mark())) nested--;
      at++;
    }
    return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
  }

  function literal(depth: number): unknown {
    const token = tokens[at];
    if (!token || depth > MAX_LITERAL_DEPTH || atCall() || (!token.quoted && !/^[\w${]/.test(token.text)))
      return undefined;
    at++;
    if (token.quoted) return token.text;
    if (token.text === "{") return object(depth);
    return /^(?:true|false|0|[1-9]\d*)$/.test(token.text) ? JSON.parse(token.text) : constants.get(token.text);
  }

  while (at < tokens.length && calls.length < MAX_CALLS) {
    if (atCall()) {
      const tool = mark(2);
      at += 4;
      calls.push({ tool, input: literal(0) ?? {} });
    } else if (/^(?:const|let|var)$/.test(mark()) && mark(2) === "=") {
      const name = mark(1);
      at += 3;
      constants.set(name, literal(0));
    } else at++;
  }
  return calls;
}
