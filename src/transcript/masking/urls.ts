// Credentials in addresses. Those in a query have a name, and are found by it.
import { type Found, matchAt } from "./span.js";
import { isRandom, isSlug, isStandIn } from "./values.js";

/** A user may be an email address, and people leave any character of a password unescaped. */
const LOGIN = /([^\s:/"'`<>]{0,256})(?::((?:(?!:\/\/)[^\s"'`]){0,256}))?@(?=[\w[$/{<%])/y;
const HOST = /@(?:localhost|[\w-]{1,63}(?:\.[\w-]{1,63}){1,8}|[\w-]{1,63}:\d{2,5})(?=[/?,;)\\])/;
/** Whoever knows such a path may post to it. */
const WEBHOOK =
  /((?:hooks\.slack\.com\/(?:services|workflows|triggers)|(?:\w{1,10}\.)?discord(?:app)?\.com\/api\/webhooks|[\w-]{1,63}\.webhook\.office\.com\/webhookb2|outlook\.office\.com\/webhook|hooks\.zapier\.com\/hooks\/catch|[\w-]{1,63}\.infura\.io\/v3|[\w.-]{1,63}\.(?:alchemy\.com\/v2|quiknode\.pro)|hc-ping\.com|api\.vercel\.com\/v1\/integrations\/deploy|v6\.exchangerate-api\.com\/v6|maker\.ifttt\.com\/trigger\/\w{1,63}\/(?:json\/)?with\/key|(?<=rtmps?:\/\/)[\w.:-]{1,80}\/\w{1,20}(?=\/[\w-]{20}))\/)([\w/@-]{12,999})/y;

const isIssued = (user: string): boolean =>
  user.length >= 16 && !isStandIn(user) && !isSlug(user) && !user.includes("@") && (isRandom(user) || /\d/.test(user));

function findLogin(text: string, start: number, found: Found): void {
  const [, user, greedy] = matchAt(text, LOGIN, start) ?? [];
  if (user === undefined || /^\d{1,5}[/?#]|^[$<{].*[}>]\//.test(greedy ?? "") || /^\[|^\$?\{\w+$/.test(user)) return;
  if (isIssued(user)) found(start, start + user.length);
  // A later `@` belongs to the path once a host has been named.
  const password = greedy?.slice(0, HOST.exec(greedy)?.index);
  const from = start + user.length + 1;
  if (password && password.length > 1 && !isStandIn(password)) found(from, from + password.length);
}

/** `marks` are the matches of `://`. */
export function findInUrls(text: string, marks: readonly RegExpExecArray[], found: Found): void {
  for (const { index: at } of marks) {
    findLogin(text, at + 3, found);
    const [whole = "", service = "", path] = matchAt(text, WEBHOOK, at + 3) ?? [];
    if (path && !isStandIn(path)) found(at + 3 + service.length, at + 3 + whole.length);
  }
}
