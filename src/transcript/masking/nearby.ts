// A name is joined to its value in more ways than can be listed. So a word that could be little but a secret is taken
// for one when such a name is near, whatever stands between them. The less the name says, the more the word must show.
import { AFTER_A_PASSWORD, BEFORE_A_PASSWORD, BEFORE_AN_ID, LOGIN_WORDS } from "../../language/credential-words.js";
import { forEachLook, type Look, leadsToId } from "./looks.js";
import type { Secrecy } from "./names.js";
import { type Found, matchAt } from "./span.js";

/** A `hint` names no secret, but something that is done with one. An `issuer` is a service that hands out keys. */
export type Cue = Secrecy | "hint" | "issuer";
/** Before or after the name on its line, or as the value of one of the next lines. */
type Side = "before" | "after" | "below";

/** How many characters may lie between a name and a word of each look. */
const REACH: Record<Cue, Record<Side, Partial<Record<Look, number>>>> = {
  password: {
    before: { drawn: 60, id: 30, strong: 40, weak: 24, phrase: 24 },
    after: { drawn: 160, id: 80, strong: 100, weak: 60, phrase: 80 },
    below: { drawn: 200, id: 100, strong: 120, weak: 80, phrase: 80 },
  },
  issued: {
    before: { drawn: 60, id: 16 },
    after: { drawn: 160, id: 80, strong: 40 },
    below: { drawn: 200, id: 100, strong: 30 },
  },
  doubtful: { before: { drawn: 30 }, after: { drawn: 120, id: 40 }, below: { drawn: 100, id: 30 } },
  hint: { before: {}, after: { drawn: 80, strong: 80, weak: 80, phrase: 60 }, below: {} },
  issuer: { before: {}, after: { drawn: 60, id: 30 }, below: {} },
};

/** Services whose keys have no prefix, so that the service's name may be all that is said of one. */
const ISSUERS =
  String.raw`adafruit airtable algolia alphavantage amplitude assemblyai binance bugsnag cloudflare codecov cohere coinbase
  datadog deepgram deepl\b doctl droneci elevenlabs etherscan fastly finnhub flickr honeycomb infura kraken kucoin launchdarkly mailchimp
  mailgun meraki mistral mixpanel newrelic newsapi openweather opsgenie pagerduty pinecone plaid postmark pusher pushover rapidapi rollbar
  serpapi shodan snyk sonar\.login tmdb twilio virustotal zendesk akia[a-z\d]{16}`.split(/\s+/);
const ISSUER = new RegExp(`^(?:${ISSUERS.join("|")})$`, "i");

/** Calls and commands that take a secret. `connect(` is known by its end, as so many words start as it does. */
export const HINTS = [
  ...LOGIN_WORDS.split("|"),
  ...ISSUERS,
  " -p ",
  "ssh(?= \\w+@)",
  ...String.raw`nect(?:ion)?\( bind_s\( aes\. setuser sudo.-S hmac crypt(?!o\b) jwt\.(?:sign|verify|..code) unseal keystore wifi\. pdo\( sequelize\( ftp\( btoa\( superuser\( create_user\(`.split(
    " ",
  ),
];

/** What may stand on a line before its value: a margin, a list's mark, and a field's name or a command. */
const LEADS_LINE = /(?:\n|\\n)[\s\d→+>*#-]*(?:["']?[\w.-]+["']?(?: ?[:=] ?| (?=["'])))?["'`]?$/;
const ENDS_LINE = /(?:\\r)?["'`]?[,;]?[ \t\r]*(?:\n|\\n|$)/y;

/** A user's name, then a slash, a colon or the next argument. */
const AFTER_USER = /(?:^|[\s:])[\w.@-]+(?: \/ |:)$|\w["'], ?["']$|(?: as [\w.@-]+ with|@[\w.-]+ and) $/;

/** Words that are strung together are as often a name, so more must point to them. */
function leadsToPhrase(lead: string, side: Side, cue: Cue): boolean {
  if (side === "below") return /^[:>]? ?\r?\n *$|(?:value|default)\W+$/.test(lead);
  if (/^["'], ?["']/.test(lead)) return false;
  return AFTER_USER.test(lead) || (cue === "password" && /^(?:[^\w/`]|<\/?td>)+$|[ (=]["']$/.test(lead));
}

/** `lead` is what stands between the name and the word, or before a word that comes first. */
function fits(look: Look, cue: Cue, side: Side, word: string, lead: string): boolean {
  if (leadsToId(lead) || (cue === "issuer" && /^_[a-z]|^\.[a-z]{1,4}\b(?!\()/.test(lead))) return false;
  // The next record or the next section of output has begun, and has a name of its own.
  if (look === "id" && /"name": ?"[^"\n]+",\s+"value"|\n={3} [^\n]+\n/.test(lead)) return false;
  // Beside a name, the other fields of its record are as likely to be ids or names.
  const field = side === "below" ? /\w["']?[:=] ?["']?$/ : /\w(?:\\?": ?\\?"|=["']?)$/;
  const isOtherField = field.test(lead) && !/(?:value|default|response)\W+$/i.test(lead);
  if (look === "weak" && / -[ansu] ["']?$/.test(lead)) return false;
  if (look === "weak") return !isOtherField && (cue !== "hint" || BEFORE_A_PASSWORD.test(lead));
  if (look === "phrase") return !isOtherField && (side === "before" || leadsToPhrase(lead, side, cue));
  if (look !== "id") return !(isOtherField && (side === "before" || cue === "issuer" || cue === "hint"));
  // A log puts a commit's id right under the words of the one before.
  if (side === "below" && word.length === 40 && /(?:\.|\)\n---)\n$/.test(lead)) return false;
  if (isOtherField || BEFORE_AN_ID.test(lead)) return false;
  if (cue === "issuer") return !word.includes("-") || /^\W*$| -t $/.test(lead);
  if (cue !== "doubtful" || /(?:from|decode)\w{0,10}\(["']$/i.test(lead)) return true;
  return side === "below" ? !/\w{2}/.test(lead) : word.length === 32 || !(word.includes("-") || /^\W*[:=|]/.test(lead));
}

/** Looks around the name that runs from `start` to `end`. */
export function findNearby(text: string, start: number, end: number, cue: Cue, found: Found): void {
  const line = cue === "hint" || cue === "issuer" ? "" : text.slice(Math.max(0, start - 120), start);
  const from = start - line.length + line.lastIndexOf("\n") + 1;
  const reach = end + (REACH[cue].below.drawn ?? REACH[cue].after.drawn ?? 0);
  // A secret's own name, a test's verdict and a seed are followed by too many other names.
  const phrases =
    REACH[cue].after.phrase !== undefined &&
    !/secrets?$|^pass$|se(?:ed|ss)|salt|code|cookie/i.test(text.slice(start, end));
  forEachLook(text, from, reach, phrases, (look, at, to) => {
    if (at < end && to > start) return;
    const lead = at < start ? text.slice(Math.max(0, at - 24), at) : text.slice(end, at);
    const side = at < start ? "before" : /\n|\\n/.test(lead) ? "below" : "after";
    if ((at < start ? start - to : at - end) > (REACH[cue][side][look] ?? -1)) return;
    if (side === "below" && !(LEADS_LINE.test(lead) && matchAt(text, ENDS_LINE, to))) return;
    if (look === "phrase" && side === "before" && !AFTER_A_PASSWORD.test(text.slice(to, start))) return;
    if (look === "phrase" && /^["']?[:=(<]\S?(?<!<\/)/.test(text.slice(to, to + 3))) return;
    // One name in a list of them.
    if (look === "phrase" && side === "below" && /^\r?\n\s*[\w-]{8}/.test(text.slice(to, to + 24))) return;
    // An id with its kind before it.
    if (cue === "doubtful" && /^[a-z]{3,8}_\d[\dA-Z]{25}$/.test(text.slice(at, to))) return;
    // A commit before a branch's name, and a part of a path.
    if (side === "before" && look === "id" && text.slice(to, start).includes("/")) return;
    if (lead.endsWith("/") && !/(?:^|\s)[\w.@-]+\/$/.test(lead)) return;
    if (fits(look, cue, side, text.slice(at, to), lead))
      found(at, to, look === "weak" || (look !== "strong" && cue !== "password" && cue !== "issued"));
  });
}

/** `hints` are the matches of `HINTS`. */
export function findNearHints(text: string, hints: readonly RegExpExecArray[], found: Found): void {
  for (const { 0: hint, index } of hints)
    findNearby(text, index, index + hint.length, ISSUER.test(hint) ? "issuer" : "hint", found);
}
