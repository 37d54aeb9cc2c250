// What a name says of its value.
import { KEY_ELSEWHERE, LABEL_WORD, PASSWORD_ELSEWHERE } from "../../language/credential-words.js";
import { memo } from "../../text/memo.js";

/**
 * - `password`: a person chose it, so it may be any word.
 * - `issued`: a machine made it, so it is long or has digits.
 * - `doubtful`: the name has other uses, as `token` and `key` do, so the value must look drawn at random.
 */
export type Secrecy = "password" | "issued" | "doubtful";

/** One of these is in every name of a secret. */
export const NAME_PARTS = [
  ...String.raw`pass pwd pw\b psk secret token key auth(?!ors?\b) cred cookie bearer sess(?:ion)?id sig(?:nature)?(?==) _session(?==) _pin(?==) pin(?=:|.is\b|.code) salt pepper seed appid(?==) code(?==) recovery.?code access.?code backup.?code jwt mnemonic phrase(?=:|.is\b) api_hash _pat\b`.split(
    " ",
  ),
  ...PASSWORD_ELSEWHERE.split("|"),
  ...KEY_ELSEWHERE.split("|"),
];

const PASSWORD = new RegExp(
  `(?:pass(?:word|wort|wd|phrase|code)|secret|^(?:db|ssh|store|key|root|admin|smtp|user|require|src|dest)?pass|^(?:db|root|bind|admin)?pwd?|^masterauth|^psk|^mnemonic|^(?:seed|recovery) phrase|${PASSWORD_ELSEWHERE})$`,
);
const KEY_USE =
  "api|access|secret|private|priv|account|signing|encryption|master|license|subscription|auth|app|client|consumer|service|shared|admin|session|hmac|jwt|aes|ssh|deploy|functions|write|stream|role|integration|cookie|product";
const TOKEN_USE = "api|access|auth|refresh|bearer|session|bot|private|personal|security|oauth|id|csrf|xsrf|app|admin";
const ISSUED = new RegExp(
  `(?:^| )(?:(?:${KEY_USE}) ?key|(?:${TOKEN_USE}) ?token|(?:recovery|backup|access) ?code|credentials?|creds|authorization|bearer|${KEY_ELSEWHERE})s?$`,
);
const DOUBTFUL =
  /(?:token|key|^o?auth|^creds?|^cookie|sess(?:ion)?id|^sig|^signature|^salt|^pepper|^seed|^appid|^jwt|^pat|^code|password|secret)s?$/;

/** After the secret's word, these say which one it is. */
const WHICH =
  /^(?:\d+|v\d*|prod|production|live|dev|development|staging|stage|test|qa|local|old|new|value|string|text|base|plain|raw|confirm|confirmation|b|base64|hex|primary|secondary|ro|rw|admin)$/;
/** After it, these make it something else: where it is kept, what it is called, how it is checked. */
const ABOUT =
  /^(?:files?|path|dir|url|uri|endpoint|ids?|names?|ref|arn|count|len|length|size|limit|type|kind|mode|method|field|label|hint|policy|regex|pattern|prefix|header|env|var|stdin|version|ttl|expiry|expiration|timeout|seconds|ms|minutes|hours|days|usage|expires|at|address|fingerprint|digest|sha|sha256|commit|uuid|user|username|provider|error|message|attr|store|backends?|scheme|proxy|handle|sock|socket|bypass|image|host|port|domain|region|bucket|issuer|enabled)$/;
/** Before it, these make a token or a key one that later calls need, and that gives no access. */
const HARMLESS =
  /(?:^| )(?:page|next|continuation|sync|cancel|cancellation|idempotency|eos|bos|pad|unk|stop|cache|public|pub|publishable|foreign|partition|sort|row|object|dedupe?|host|gpg|recv|project|issue|site|s ?3|trace|lock|change|design) ?(?:token|key)s?$/;

function secrecy(name: string): Secrecy | undefined {
  if (name.includes(" ") && PASSWORD.test(name.toLowerCase())) return "password";
  if (/^pin$/i.test(name)) return "doubtful";
  // Telegram's and Vault's names for a secret.
  if (/api_hash$|(?:^|vault_)secret_?id$/i.test(name)) return "doubtful";
  if (/^[A-Z\d_]+_(?:PIN|SESSION)$/.test(name))
    return /(?:ADMIN|USER|SIM|CARD|HSM|KEY|TOKEN)_PIN$/.test(name) ? "password" : "doubtful";
  const words = name
    .replace(/([a-z\d])(?=[A-Z])|([A-Z])(?=[A-Z][a-z])|([A-Za-z])(?=\d+$)/g, "$& ")
    .toLowerCase()
    .split(/[\s_.-]+/)
    .filter(Boolean);
  const at = words.findLastIndex((word) => PASSWORD.test(word) || DOUBTFUL.test(word) || ISSUED.test(word));
  const [head, word = "", tail] = [words.slice(0, at + 1).join(" "), words[at], words.slice(at + 1)];
  if (
    at < 0 ||
    HARMLESS.test(head) ||
    tail.some((each) => ABOUT.test(each)) ||
    /^OLDPWD$|random.?seed$|^nodekey$/i.test(name)
  )
    return undefined;
  // What follows these is a secret's name.
  if (/^(?:from|add|get|read|fetch|load|create|delete) secret$/.test(head) || /^pass-\d/i.test(name)) return undefined;
  if (/^codes?$/.test(word) && !ISSUED.test(head)) return undefined;
  // A package's or a setting's name may have the word anywhere.
  if (tail.length > 1 && /^[a-z-]+$/.test(name) && !tail.some((each) => WHICH.test(each))) return undefined;
  if (!tail.every((each) => WHICH.test(each)))
    return /^[A-Z\d_]+$/.test(name) && !/keys?$|auth$/.test(word) ? "issued" : "doubtful";
  // Alone, it is far more often a test's verdict.
  if (/^(?:PASS|Pass)$|^(?:one|two|single|multi|first|second|all|proxy|fastcgi|uwsgi|grpc)[_-]pass$/.test(name))
    return undefined;
  // In a sentence, a pass is a round of work.
  if (
    /-pass$/.test(name) &&
    !/^-|(?:^|-)(?:db|ssh|smtp|user|admin|root|key|store|auth|vault|mail|ftp)-pass$/.test(name)
  )
    return undefined;
  if (PASSWORD.test(word)) return words.slice(0, at).some((each) => LABEL_WORD.test(each)) ? "issued" : "password";
  return ISSUED.test(head) || /^[A-Z\d_]+_(?:TOKEN|AUTH)(?:_|$)|_auth$|^--token$/.test(name) ? "issued" : "doubtful";
}

const IS_NAME = new RegExp(
  `${NAME_PARTS.join("|")}|^pin$|^sig$|^Signature$|-signature$|_(?:pin|session)$|^appid$`,
  "i",
);

/** A model's reasoning comes with a `signature` field, which gives no access. */
export const secrecyOf = memo(4000, (name) => (IS_NAME.test(name) && name !== "signature" && secrecy(name)) || null);
