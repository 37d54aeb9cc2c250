import { MAX_DEPTH } from "./json.js";

const MASKED = "[masked]";

/** Tokens that their issuer marks with a prefix. Every count has a bound, or a huge word would overflow the stack. */
const SHAPES = [
  /sk-(?:ant|proj|svcacct|admin|or|lf)-[\w-]{20,9999}/,
  /sk-[A-Za-z0-9]{20,9999}/,
  /[sr]k_(?:live|test)_[A-Za-z0-9]{16,9999}/,
  /whsec_[A-Za-z0-9+/]{24,9999}/,
  /gh[pousr]_[A-Za-z0-9_]{30,9999}/,
  /github_pat_\w{30,9999}/,
  /gl(?:pat|rt|dt|ptt)-[\w.-]{20,9999}/,
  /(?:AKIA|ASIA|ABIA|ACCA|AGPA|AIDA|AROA|AIPA|ANPA|ANVA|A3T[A-Z0-9])[A-Z0-9]{16}\b/,
  /AIza[\w-]{35}/,
  /ya29\.[\w.-]{20,9999}/,
  /GOCSPX-[\w-]{20,9999}/,
  /(?:xox[abeoprs]|xapp)-[A-Za-z0-9-]{10,9999}/,
  /npm_[A-Za-z0-9_]{36}\b/,
  /hldv_[0-9a-f]{48}/,
  /pypi-AgE[\w-]{30,9999}/,
  /(?:hf|gsk|r8|vc[piarck])_[A-Za-z0-9]{30,9999}/,
  /(?:xai|pplx)-[A-Za-z0-9]{40,9999}/,
  /SG\.[\w-]{16,9999}\.[\w-]{16,9999}/,
  /shp(?:at|ca|pa|ss)_[A-Za-z0-9]{32,9999}/,
  /lin_api_\w{32,9999}/,
  /ops_ey[A-Za-z0-9+/=]{40,9999}/,
  /(?:dop_v1_|dapi|sbp_)[a-f0-9]{32,9999}/,
  /(?:dckr_pat|sb_secret|glsa|glc|figd|ntn|lsv2_pt)_[\w+/=-]{24,9999}/,
  /hv[sbr]\.[\w-]{24,9999}/,
  /AGE-SECRET-KEY-1[A-Z0-9]{50,9999}/,
  /eyJ[\w-]{8,512}\.eyJ[\w-]{8,9999}\.[\w-]*/,
]
  .map((shape) => shape.source)
  .join("|");
const TOKEN = new RegExp(`\\b(?:${SHAPES})`, "g");
/** In JSON, a token that opens a line follows a letter. As one pattern with the last, both would be three times slower. */
const TOKEN_AFTER_ESCAPE = new RegExp(`(\\\\[nrt])(?:${SHAPES})`, "g");

/** A key that was cut short has no END line, so the body is matched by its alphabet. Line breaks may be JSON escapes. */
const PRIVATE_KEY =
  /-----BEGIN [A-Z0-9 ]{0,24}PRIVATE KEY(?: BLOCK)?-----(?:(?:[^-]|-(?!----)){0,16384}-----END [A-Z0-9 ]{0,40}-----|(?:(?:\s|\\[rn]){1,16}[A-Za-z0-9+/=]{16,9999}){1,512})/g;
const URL_PASSWORD = /(:\/\/[^\s:/@"'`]{0,256}:)([^\s/"'`]{1,256})(?=@[\w[])/g;
const WEBHOOK =
  /(hooks\.slack\.com\/(?:services|workflows|triggers)\/|discord(?:app)?\.com\/api\/webhooks\/)[\w/-]{16,9999}/g;
const AUTHORIZATION = /((?:[Bb]earer|Basic|uthorization: [Tt]oken) {1,4})([\w.~+/-]{8,9999}={0,2})/g;
const USER_FLAG = /(\bcurl\b[^\n|;]{0,200}? (?:-u|--user)[ =]["']?[^\s:"']{1,128}:)([^\s"']{1,256})/g;
const MYSQL_FLAG = /(\bmysql(?:dump|admin)?\b[^\n|;]{0,200}? -p["']?)([^\s"']{1,256})/g;

/** How the name of a secret ends. `max_tokens`, `token_count` and `password_file` end otherwise. */
const SECRET_NAME =
  "pass(?:word|wd|phrase)|[_-](?:pass|pwd)|secret|token|credentials?|_auth|(?:api|access|secret|private|account|signing|encryption|master|license)[_-]?key|secret_key_base";
const SECRET_KEY = new RegExp(`(?:${SECRET_NAME})$`, "i");
const JOINT = /(?:\\?["'])?\]?[ \t]{0,8}(?::=|=>|[:=])[ \t]{0,8}| is:? | /;
const QUOTED = /(?<quote>\\?["'`])((?:(?!\k<quote>)(?:\\.|[^\n\\])){1,4096})(?=\k<quote>)/;
/** Only the start of a bare value is matched, so that a line full of names is not scanned again for each. */
const BARE = /([^\s"'`\\]{1,128})/;
const REST_OF_BARE = /[^\s"'`\\]*/y;
const ASSIGNMENT = new RegExp(`(${SECRET_NAME})(${JOINT.source})(?:${QUOTED.source}|${BARE.source})`, "gi");
/** Page tokens and the like are ids that later calls need. */
const HARMLESS_NAME =
  /(?:page|next|continuation|sync|cancel|cancellation|idempotency|eos|bos|pad|unk|stop)[_-]?token$/i;
/** A reference to a secret, a placeholder, or a type. */
const STAND_IN =
  /^(?:\$(?:[{(]|[a-z_]+$|[A-Z_]+\d?$)|[<[{]|\s|%\w+%|%s|\*{3}|\.{3}|…|x{4,256}$|(?:true|false|null|none|nil|undefined|string|str|required|optional|include|omit|same-origin|read|write|inherit|redacted)$)/i;

const looksRandom = (value: string): boolean => /\d/.test(value) && /[A-Za-z]/.test(value);
const isCode = (value: string): boolean => /^[&*!]?[A-Za-z_$][\w$]*(?:[([<]|(?:\??\.|::|->)[A-Za-z_$])/.test(value);

const isPassword = (name: string): boolean =>
  /(?:pass(?:word|wd|phrase)|secret)$/i.test(name) || /^[A-Z0-9_]+_PASS$/.test(name);

/** A password may be any word. Other secrets are issued by machines, so they are long or mix letters with digits. */
function isSecret(name: string, value: string): boolean {
  if (STAND_IN.test(value) || HARMLESS_NAME.test(name)) return false;
  if (isPassword(name)) return value.length >= 3;
  return !/\s|^[.~]?\//.test(value) && (value.length >= 20 || (value.length >= 6 && looksRandom(value)));
}

/** Unquoted, `password: hunter` alone on its line is a secret, but `password: string;` and `token = next()` are code. */
function isBareSecret(name: string, joint: string, value: string, after: string): boolean {
  if (!isSecret(name, value) || /^(?:os|process|env|self|this)\.|^[=>(]/.test(value)) return false;
  if (name.startsWith("--")) return !value.startsWith("-") && (joint === "=" || looksRandom(value) || isPassword(name));
  if (joint === "=" && /^[A-Z0-9_]+$/.test(name)) return true;
  if (isCode(value) || /^(?:u?int|float|[uif])\d+$|^(?:sha|base|utf|argon)-?\d+\w{0,2}$/i.test(value)) return false;
  if (looksRandom(value) || /^\d{4,}$|\w[!@#%^]/.test(value)) return true;
  if (!isPassword(name) || /pass|pwd|secret|token|key|_/i.test(value)) return false;
  return joint === "=" ? /^(?:$|[\s&"']|;\w)/.test(after) : joint.startsWith(":") && /^(?:$|\r?\n|\\n| #)/.test(after);
}

function maskAssignments(text: string): string {
  let masked = "";
  let from = 0;
  ASSIGNMENT.lastIndex = 0;
  for (let match = ASSIGNMENT.exec(text); match; match = ASSIGNMENT.exec(text)) {
    const [, ending = "", joint = "", quote = "", quoted, bare = ""] = match;
    let nameStart = match.index;
    while (match.index - nameStart < 64 && /[\w-]/.test(text.charAt(nameStart - 1))) nameStart--;
    const name = text.slice(nameStart, match.index) + ending;
    const start = match.index + ending.length + joint.length + quote.length;
    const value = quoted ?? bare.replace(/&\w+=.*|;\w+=.*|[,;.)}\]]{1,8}$/, "");
    const end = start + value.length;
    const spoken = joint === " " && !name.startsWith("--");
    if (!spoken && (quote ? isSecret(name, value) : isBareSecret(name, joint, value, text.slice(end, end + 2)))) {
      masked += text.slice(from, start) + MASKED;
      REST_OF_BARE.lastIndex = end;
      from = !quote && value.length > 120 && REST_OF_BARE.test(text) ? REST_OF_BARE.lastIndex : end;
    }
    ASSIGNMENT.lastIndex = Math.max(from, start - quote.length);
  }
  return masked + text.slice(from);
}

const maskPassword = (whole: string, before: string, value: string): string =>
  STAND_IN.test(value) ? whole : before + MASKED;

function maskAuthorization(whole: string, scheme: string, value: string): string {
  const encoded = scheme.startsWith("Basic")
    ? /^[ -~]+$/.test(Buffer.from(value, "base64").toString()) && Buffer.from(value, "base64").includes(":")
    : looksRandom(value) || value.length >= 24;
  return encoded ? scheme + MASKED : whole;
}

/** Replaces each credential with `[masked]`. Linear in the text's length, and masking twice changes nothing more. */
export function mask(text: string): string {
  if (text.length < 8) return text;
  let masked = text.replace(TOKEN, MASKED).replace(AUTHORIZATION, maskAuthorization);
  if (masked.includes("\\")) masked = masked.replace(TOKEN_AFTER_ESCAPE, `$1${MASKED}`);
  if (masked.includes("PRIVATE KEY")) masked = masked.replace(PRIVATE_KEY, MASKED);
  if (masked.includes("://")) masked = masked.replace(URL_PASSWORD, maskPassword).replace(WEBHOOK, `$1${MASKED}`);
  if (masked.includes("curl")) masked = masked.replace(USER_FLAG, maskPassword);
  if (masked.includes("mysql")) masked = masked.replace(MYSQL_FLAG, maskPassword);
  return maskAssignments(masked);
}

function maskWithin(value: unknown, key: string, room: number): unknown {
  if (typeof value === "string") return SECRET_KEY.test(key) && isSecret(key, value) ? MASKED : mask(value);
  if (typeof value !== "object" || value === null) return value;
  if (room === 0) return "[nested too deep]";
  if (Array.isArray(value)) return value.map((item) => maskWithin(item, key, room - 1));
  if (value instanceof Date) return value;
  return Object.fromEntries(
    Object.entries(value).map(([name, item]) => [mask(name), maskWithin(item, name, room - 1)]),
  );
}

/** A copy of a JSON value with every string masked, and every field that is named as a secret. */
export function maskValue<T>(value: T): T {
  return maskWithin(value, "", 2 * MAX_DEPTH) as T;
}
