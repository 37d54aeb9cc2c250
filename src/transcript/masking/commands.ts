// Passwords that only their place gives away: after a program's one-letter flag, or in a statement or a line of fixed form.
import { CALLS, LAST_OF_TWO } from "./calls.js";
import { type Found, matchAt } from "./span.js";
import { isStandIn } from "./values.js";

/** More of the same command, which may go on after a backslash. */
const REST = String.raw`(?:[^\n|;&]|&(?![& ])|(?<=\\\r?)\n){0,400}?`;
const VALUE = String.raw`(?:\\?'([^'\n]{1,256}?)\\?'|\\?"([^"\n]{1,256}?)\\?"|((?:(?<=:)-|[^\s"'\x60\\-])[^\s"'\x60\\]{0,255}))`;
const USER = String.raw`\\?["']?[^\s:%"']{0,128}`;
const WORD = String.raw`[^\s|;&]{1,128}`;

/** The words that start each form, and what then leads up to the password. */
const FORMS: readonly (readonly [start: string, lead: string])[] = [
  [
    "mysql|mysqldump|mysqladmin|mysqlsh|mariadb|7z|7za|unrar",
    String.raw`(?=\s|-dump|["'],)${REST}[\s"']-p(?!\d+:\d|(?:rint[0f]?|rune|ath|erm|thread)\b)`,
  ],
  ["sshpass", String.raw`(?: -[^p\s]\w*)* -p ?`],
  [
    "login",
    String.raw`(?<!-(?:mode|type|method) login)(?:(?= )${REST}\s-p[ =](?!\d{1,5}\s|\d{1,5}$)|${LAST_OF_TWO}| ${WORD} password (?=\S+(?:\r?\n|$)))`,
  ],
  ...CALLS,
  ["http |https |xh ", String.raw`(?=-)${REST}(?<=\s)(?:-a|--auth)[ =]${USER}:`],
  ["wandb", String.raw`\.login\(key=(?=["'])`],
  ["Jwt", String.raw`(?:Settings|Options)?": ?\{[^{}]{0,300}?"Key": ?(?=")`],
  ["wandb login|vault login", String.raw` (?=[\w.-]{20})`],
  ["twine", String.raw`(?= )${REST}\s-p `],
  ["nuget", String.raw`(?= )${REST}\s-k `],
  ["xfreerdp", String.raw`${REST}\s/p:`],
  ["unlock-keychain|create-keychain", " -p "],
  ["alias set", ` ${WORD} http${WORD} ${WORD} `],
  ["http-basic", String.raw`\.${WORD} ${WORD} `],
  // A line of PostgreSQL's password file: host, port, database, user, password.
  [
    "5432|5433|5434|5435|5439|6432|6543",
    String.raw`(?<=(?:^|[\s"'])[\w.*-]{1,253}:\d{4}):[\w*-]{1,63}:[\w*.@-]{1,63}:`,
  ],
  // curl's cookies. Short ones are settings, and each reading of a text masks the next long one.
  ["-b ", String.raw`["'](?:[\w.%-]{1,80}=[^\s;"']{0,15}; ?){0,20}[\w.%-]{1,80}=(?=[^\s;"']{16})`],
  [
    "admin / |root / ",
    String.raw`(?<!\.\w{4,5} / )(?=[^\s/]{0,40}\d)(?=[^\s/]{0,40}[a-z]{3})(?=[^\s/"'.]{7,40}(?:\s|$))`,
  ],
  ["snmp-server", " community "],
  ["snmpwalk|snmpget|snmpset", String.raw`(?= )${REST}\s-[cAX] (?!public\b)`],
  ["nmcli", String.raw`(?= )${REST}\s(?:password|wifi-sec\.psk) `],
  ["wpa_passphrase", String.raw` (?:"[^"\n]{1,60}"|${WORD}) (?![|>])`],
  ["setairportnetwork", String.raw` \w{1,10} (?:"[^"\n]{1,60}"|${WORD}) `],
  ["signtool", String.raw`${REST}\s/p `],
  ["security import", String.raw`${REST}\s-P `],
  ["cmdkey", String.raw`${REST}\s/pass:`],
  ["useradd|usermod|pihole", String.raw`(?= )${REST}\s-p `],
  ["reset-admin-password|isakmp key", " "],
  ["enable secret", String.raw` \d `],
  ["SETUSER", String.raw`(?= )${REST}\s>`],
  ["PRAGMA key|PRAGMA rekey", String.raw` ?= ?(?=\\?["'])`],
  ["sudo", ` -k?S${REST}<<< ?`],
  ["bundle config", String.raw`(?= )${REST}\s${USER}:(?!//)`],
  ["BUNDLE", String.raw`_\w{1,80}__[A-Z]{2,10}(?:=|: )["']?(?=\w{1,80}:(?!//))`],
  ["rclone", String.raw`(?= )${REST}\s(?:pass|obscure) `],
  ["user-secrets set", String.raw` ["']?[\w:.]{0,80}(?:Key|Secret|Password|Token)["']? `],
  ["keyvault secret set", String.raw`${REST}\s--value[ =]`],
  ["put-parameter", String.raw`(?=${REST}SecureString)${REST}\s--value[ =]`],
  ["openssl rand", String.raw` -(?:hex|base64) \d{1,3}\r?\n(?=[\w+/=]{16,200}(?:\r?\n|$))`],
  ["pass|PASS|Pass|p/w", String.raw`:? (?!base\d\d|float\d\d|uint\d\d)(?=[A-Za-z][a-z]{3,}\d{2,}[!@#$%*]*(?:\s|$))`],
  ["net user", ` ${WORD} (?![/*])`],
  // Whatever the program, a `-p` that follows a user is a password, unless it is a port or names a thing.
  [
    "-u |-U |--user |--username ",
    String.raw`${WORD} -[pP] ?(?=["']?[^\s"']{0,40}[A-Za-z][\d!@#$%^*]{2}|["']?(?=\S{0,40}[A-Z])(?=\S{0,40}\d)\S{8})`,
  ],
  ["net use", `${REST}/user:${WORD} (?!/)`],
  ["ConvertTo-SecureString", ` (?:-String )?(?=["'])`],
  [
    "mongo|mongosh|mongodump|mongorestore|mongoexport|mongoimport|cqlsh|cypher-shell|influx|psexec",
    String.raw`(?= )${REST}\s-p (?!\d+:\d)`,
  ],
  ["redis-cli|valkey-cli", String.raw`(?= )${REST}\s(?:-a|AUTH) `],
  ["ldapsearch|ldapadd|ldapmodify|ldapdelete|ldapwhoami|add-generic-password", String.raw`(?= )${REST}\s-w ?`],
  ["sqlcmd|bcp|ipmitool|mosquitto_pub|mosquitto_sub|unzip|zip", String.raw`(?= )${REST}\s-P ?`],
  [
    "curl|lftp|etcdctl",
    String.raw`(?= )${REST}\s(?:-[a-zA-Z]{0,4}[uU] ?|--(?:proxy-)?user[ =])(?:${USER}:(?![Xx]?(?:[\s"']|$))|["']?(?=[\w-]{16,200}:[Xx]?[\s"'])|\w{1,60},)`,
  ],
  ["smbclient|rpcclient", String.raw`(?= )${REST}\s-U ?${USER}%`],
  ["openssl", String.raw`(?= )${REST}\s(?:-k |-pass\w{0,4} ["']?pass:)`],
  ["ssh-keygen", String.raw`(?= )${REST}\s-[NP] `],
  ["htpasswd", String.raw` -\w{0,4}b\w{0,4} (?:${WORD} ){1,2}(?=\S+\s*(?:$|[\n|;&>]))`],
  ["rabbitmqctl", ` (?:add_user|change_password) ${WORD} `],
  ["sqlplus|jdbc:oracle:thin", String.raw`[ :](?:-\w )?\w{1,64}/(?=\S+@)`],
  ["gh secret set", String.raw`${REST}\s(?:-b ?|--body[ =])`],
  ["IDENTIFIED|identified", String.raw`(?: (?:WITH|with) \w{1,40})? (?:BY|by) (?=\\?["']|\w+;)`],
  [
    "echo|printf",
    String.raw` (?:-n )?(?:["']?[\w.-]{1,40}:(?=\S+ \| (?:(?:sudo )?chpasswd|base64))|(?=\S{1,256} \| (?:sudo -k?S|[^\n|]{0,200}(?:--password-stdin|--with-token|secrets? (?:create|put|set|versions add)|env add \w*(?:KEY|SECRET|TOKEN|PASSWORD))))|(?=\S{6,256} > \S{0,200}(?:token|pass|passwd|password|secret|key)(?:\.txt)?(?:\s|$)))`,
  ],
];

export const COMMAND_WORDS = FORMS.flatMap(([starts]) => starts.split("|"))
  .sort((a, b) => b.length - a.length)
  .map((start) => (start.endsWith(" ") ? start : String.raw`${start}(?![A-Za-z\d])`));
const LEADS = new Map(
  FORMS.flatMap(([starts, lead]) => {
    const pattern = new RegExp(lead + VALUE, "y");
    return starts.split("|").map((start) => [start, pattern] as const);
  }),
);

/** `starts` are the matches of `COMMAND_WORDS`. */
export function findInCommands(text: string, starts: readonly RegExpExecArray[], found: Found): void {
  for (const start of starts) {
    if (/\w/.test(text.charAt(start.index - 1)) && text.charAt(start.index - 2) !== "\\") continue;
    const match = matchAt(text, LEADS.get(start[0]) as RegExp, start.index + start[0].length);
    if (!match) continue;
    const quoted = match[1] ?? match[2];
    const whole = quoted ?? match[3] ?? "";
    const value = quoted ?? whole.replace(/sqlplus|oracle/.test(start[0]) ? /@[^@]*$/ : /[;):]$/, "");
    const from = match.index + match[0].lastIndexOf(whole);
    if (!isStandIn(value)) found(from, from + value.length);
  }
}
