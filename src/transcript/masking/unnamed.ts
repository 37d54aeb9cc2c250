// Secrets that nothing names, which their look and their place give away together.
import { leadsToId, lookOf } from "./looks.js";
import type { Run } from "./scan.js";
import { type Found, matchAt } from "./span.js";
import { isStandIn, isTechnicalTerm } from "./values.js";

/** A variable's or a header's value, a call's argument, a hook's address, or what follows an issuer's kind of prefix. */
const PLACE =
  /(?<=(\b[A-Z][A-Z\d_]{2,60}=|\b[Xx]-[\w-]{2,40}: )["']?|\w\((?:["'][^"'\n]{0,80}["'], ?)?b?["']|\/(?:(?:web|build_)?hooks?|key|token|magic(?:-link)?|reset[\w-]{0,12}|invite)\/|(?=[a-z]{2,12}[_-](?:live|test|prod|sk|key|pat|api|tok|token|secret)[_-])(\b))(?:[a-z]{2,12}[_-][a-z]{2,6}[_-])?([\w+/-]{24,200}={0,2})(?![\w.])/y;
/** What a service's client is made with, or a wallet's list of keys. */
const CLIENT_ARGUMENT =
  /(?<=(?:(\b[A-Z]\w{1,40}(?:\.new)?|\.init|\.start)\((?:(?:["'][^"'\n]{0,80}["']|\w{1,40}), ?){0,2}|accounts: ?\[\s{0,20})["'])(?:[\da-f]{32}|0x[\da-f]{64})(?=["'])/y;
/** Ids are shorter or have a prefix, hashes are hexadecimal or padded, and data is longer or goes on in the next line. */
const ALONE = /(?<=^|[ "'`=]|(?<![\w+/]{30}\r?)\n)[A-Za-z\d]{30,64}(?=$|[ "'`,&]|\.\s|\r?\n(?![\w+/]{30}))/y;
const NAMES_AN_ID =
  /id\b|id_|equal|error|md5|sha|hash|commit|rev|sum|digest|etag|version|pub|trace|request|nonce|addr|tag|ref|print/i;

export function findUnnamed(text: string, runs: readonly Run[], found: Found): void {
  for (const { start: run, end } of runs) {
    if (end - run < 24 && text[end] !== "/") continue;
    const alone = matchAt(text, ALONE, run)?.[0];
    if (alone && lookOf(alone) === "drawn" && !leadsToId(text.slice(Math.max(0, run - 24), run)))
      found(run, run + alone.length);
    const argument = matchAt(text, CLIENT_ARGUMENT, run);
    if (argument && !NAMES_AN_ID.test(argument[1] ?? "") && lookOf(argument[0])) found(run, run + argument[0].length);
    const [whole, name, prefixed, word = ""] = matchAt(text, PLACE, run) ?? [];
    if (!whole || NAMES_AN_ID.test(name ?? "") || /^pk_/.test(whole)) continue;
    const look = lookOf(prefixed === undefined ? whole : word);
    const mayBeHex =
      prefixed !== undefined ||
      (name !== undefined && word.length === 32) ||
      /hooks?\/$/.test(text.slice(run - 6, run));
    if (look === "drawn" || (look === "id" && mayBeHex)) found(run, run + whole.length);
  }
}

/** A word, digits and an exclamation mark are what a form's rules make of a password, and little else. */
const SHOUTED = /(?<=(?:^|[\s"'`:=/(])([A-Z][a-z]{3,20}(?:[A-Z][a-z]{1,20})?[_-]?\d{1,6}))!{1,3}(?=$|[\s"'`,)]|\.\s)/y;

export function findShouted(text: string, found: Found): void {
  for (let at = text.indexOf("!"); at >= 0; at = text.indexOf("!", at + 1)) {
    const [marks = "", word] = (text.charCodeAt(at - 1) <= 57 && matchAt(text, SHOUTED, at)) || [];
    if (word && !isTechnicalTerm(word)) found(at - word.length, at + marks.length);
  }
}

/** With no scheme: a user and a password before a host, as Go and Oracle have it, or a password after an email address. */
const LOGIN =
  /(?<=\S)@(?=[a-z])(?:(?=((?:tcp|unix)\()?)(?<=(?:^|[\s"'`=])[\w.-]{1,64}[:/]([^\s"'`]{1,128})@)|[\w.-]{1,80}\.[a-z]{2,12}(?:`? \/ `?|:|["'], ?["'])([^\s"'`,]{7,64}))/y;

export function findLogins(text: string, found: Found): void {
  for (let at = text.indexOf("@"); at >= 0; at = text.indexOf("@", at + 1)) {
    const [whole, network, before, after = ""] = (!/["'/]/.test(text.charAt(at - 1)) && matchAt(text, LOGIN, at)) || [];
    if (!whole) continue;
    const password = before ?? after.replace(/[.)]{1,3}$/, "");
    const start = before ? at - before.length : at + whole.length - after.length;
    // An address to write to, and a package at a version.
    if (before && !network && /mailto:$|\/$/.test(text.slice(Math.max(0, start - 7), start)) && !/\d/.test(before))
      continue;
    if (network ? !isStandIn(password) : /strong|weak|phrase/.test(lookOf(password) ?? ""))
      found(start, start + password.length);
  }
}
