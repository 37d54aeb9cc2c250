import { commandsOf, type ShellCommand } from "../../shell/commands.js";
import { clip, oneLine } from "../../text/cut.js";
import { code } from "../../text/markdown.js";
import type { Action } from "../../transcript/event.js";
import { mask, maskValue } from "../../transcript/mask.js";

/** What a call would do to the outside world. Two calls with one key would do the same thing. */
export interface Outside {
  readonly key: string;
  readonly text: string;
}

/** Per program, the arguments that make a change which editing a file cannot take back. */
const OUTWARD_ARGUMENTS: readonly (readonly [programs: string, RegExp])[] = [
  [
    "git",
    /^(?:push|commit|merge(?!-)|rebase|cherry-pick|revert|reset --hard|tag (?!-l|--list|--sort|--contains|--points)\S|branch -[dD]|checkout -b|switch -c)/,
  ],
  [
    "gh glab",
    /^(?:\w+ (?:create|merge|close|reopen|comment|edit|review|delete|upload|ready|rerun|run|fork|set)\b|api (?!graphql).*(?:(?:-X|--method) ?(?:POST|PUT|PATCH|DELETE)|-[fF] body=)|api graphql.*mutation)/,
  ],
  [
    "npm pnpm yarn bun cargo poetry uv twine gem make just mise",
    /^(?:run )?(?:publish|unpublish|upload|push|yank|deploy|release|(?:db:)?migrate|db:(?:push|seed|reset))(?:[: ]|$)/,
  ],
  ["docker podman", /^push/],
  ["kubectl", /(?:^| )(?:apply|create|delete|patch|scale|rollout (?:restart|undo)|drain)\b/],
  ["helm", /^(?:install|upgrade|uninstall|rollback)/],
  ["terraform tofu pulumi cdk", /^(?:apply|destroy|up|deploy)\b/],
  ["aws gcloud az", /^(?:\S+ ){1,3}(?:create|delete|put|update|deploy|terminate|send|rm|sync)\b/],
  [
    "vercel netlify fly flyctl wrangler firebase serverless supabase railway",
    /\b(?:deploy|publish|db push|db reset)\b|--prod/,
  ],
  [
    "prisma alembic rails knex drizzle-kit flyway",
    /^(?:(?:db:)?migrate(?! status| diff)|upgrade|downgrade|db push|push)/,
  ],
  ["psql mysql sqlite3", /\b(?:insert into|update \S+ set|delete from|drop table|alter table|truncate)\b/i],
  ["curl", /^(?!.*(?:localhost|127\.0\.0\.1)).*(?:-X ?|--request )(?:POST|PUT|PATCH|DELETE)/],
];
const OUTWARD = new Map(
  OUTWARD_ARGUMENTS.flatMap(([names, pattern]) => names.split(" ").map((name) => [name, pattern])),
);
const REHEARSAL = /(?:^| )(?:--dry-run|--help|-h|--abort)\b/;

/** An application names its tools for what they do. */
const ACTS = new Set(
  `add apply approve archive assign book buy cancel charge close comment commit create delete deploy email exchange grant insert invite
  issue merge modify move notify order pay post publish purchase push refund reject remove rename reply reserve return revoke save schedule
  send set ship submit transfer update upload upsert write`.split(/\s+/),
);
const LOOKS = new Set(
  "get list search find read fetch query lookup look check show view describe calculate count think browser page".split(
    " ",
  ),
);

export function shellEffect(commands: readonly ShellCommand[]): Outside | undefined {
  const outward = commands.filter(({ program, args }) => {
    const pattern = OUTWARD.get(program);
    const line = pattern ? args.join(" ").slice(0, 2000) : "";
    return pattern?.test(line) && !REHEARSAL.test(line.slice(0, 200));
  });
  if (outward.length === 0) return undefined;
  // A commit message or a pull request's body is known by its first line.
  const word = (arg: string): string => {
    const first =
      mask(arg)
        .replace(/^\$\(cat <<.*\n/, "")
        .trim()
        .split("\n", 1)[0] ?? "";
    return /\s/.test(first) ? `"${clip(first, 70)}"` : first;
  };
  const key = outward
    .map(({ program, args }) => mask([program, ...args.slice(0, 16).map(word)].join(" ")))
    .join(" && ");
  return { key: clip(key, 500), text: code(clip(key, 170)) };
}

/** A call of an application's tool, as `name(field=value, …)`. */
export function callText(tool: string, input: unknown, limit: number): string {
  const masked = maskValue(input);
  const entries = masked !== null && typeof masked === "object" ? Object.entries(masked) : [];
  const value = (item: unknown): string =>
    typeof item === "string" ? item : (JSON.stringify(item) ?? "").replaceAll('"', "");
  // Short fields are ids and amounts, so a cut should fall on the long ones.
  const fields = entries.map(([name, item]) => `${name}=${oneLine(value(item).slice(0, limit))}`);
  const ordered = [...fields.filter((field) => field.length <= 60), ...fields.filter((field) => field.length > 60)];
  const listed = typeof masked === "string" ? oneLine(masked.slice(0, limit + 1)) : ordered.join(", ");
  return `${clip(mask(tool), 80)}(${clip(listed, limit)})`;
}

export function toolEffect(tool: string, input: unknown): Outside | undefined {
  const words = (tool.split("__").at(-1) ?? "")
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .toLowerCase()
    .split(/[^a-z]+/);
  const verb = words.find((word) => ACTS.has(word) || LOOKS.has(word));
  if (verb === undefined || LOOKS.has(verb) || tool.includes("heldover")) return undefined;
  return { key: callText(tool, input, 600), text: code(callText(tool, input, 280)) };
}

/** What this call would do outside the working directory, if anything. */
export function effectOf(tool: string, input: unknown, action: Action): Outside | undefined {
  if (action.kind === "shell") return shellEffect(commandsOf(action.command));
  return action.kind === "other" ? toolEffect(tool, input) : undefined;
}
