// The anchor: rules that outlive a branch. A global one is always present; one that is linked to paths, commands or
// topics comes when the work touches them.
import { pathPattern } from "../guard/path-pattern.js";
import { type Subjects, subjectsOf } from "../guard/subjects.js";
import { topicWords } from "../text/words.js";
import type { RuleInForce } from "./rules.js";

/** What the agent is about to work on. */
export interface Focus {
  readonly text?: string | undefined;
  readonly paths?: readonly string[] | undefined;
  readonly commands?: readonly string[] | undefined;
  /** How many linked rules to bring. By default 10. */
  readonly limit?: number | undefined;
}

interface Links extends Subjects {
  readonly patterns: readonly RegExp[];
  /** The words of the topics that the user named. */
  readonly named: readonly string[];
}

const MOST_LINKED = 2000;
/** A link is worth more than any number of shared words. */
const LINK = 100;
const linked = new Map<string, Links>();

function linksOf({ text, topics = [] }: RuleInForce): Links {
  const key = JSON.stringify([text, topics]);
  let links = linked.get(key);
  if (!links) {
    const subjects = subjectsOf(text);
    const patterns = subjects.paths.map((glob) => new RegExp(pathPattern(glob).regex));
    links = { ...subjects, patterns, named: topicWords(topics.join(" ")) };
    if (linked.size >= MOST_LINKED) linked.clear();
    linked.set(key, links);
  }
  return links;
}

/** What a rule is linked to. With no links at all, it is global. */
export function ruleLinks(rule: RuleInForce): Subjects {
  const { paths, commands } = linksOf(rule);
  return { paths, commands, topics: rule.topics ?? [] };
}

/** A branch's own rules were said about this very work, so they count as global. */
function isGlobal(rule: RuleInForce): boolean {
  if (rule.scope === "branch") return true;
  const { paths, commands, named } = linksOf(rule);
  return paths.length + commands.length + named.length === 0;
}

/** The linked rules that bear on the work in hand, the most relevant first. */
export function relevantRules(rules: readonly RuleInForce[], focus: Focus): RuleInForce[] {
  const { text = "", paths = [], commands = [], limit = 10 } = focus;
  const candidates = rules.filter((rule) => !isGlobal(rule)).map((rule) => ({ rule, ...linksOf(rule) }));
  if (candidates.length === 0) return [];
  const written = [text, ...commands].join("\n");
  const places = [...paths, ...written.split(/[\s`'"(),;:]+/).filter((word) => /[./]/.test(word))].map((path) =>
    path.replaceAll("\\", "/").replace(/^\.?\/|\.$/g, ""),
  );
  const words = new Set(topicWords([written, ...paths].join("\n")));
  const shared = new Map<string, number>();
  for (const { topics } of candidates) for (const topic of topics) shared.set(topic, (shared.get(topic) ?? 0) + 1);

  const scored = candidates.map(({ rule, patterns, commands, named, topics }) => {
    const links =
      patterns.filter((pattern) => places.some((place) => pattern.test(place))).length +
      commands.filter((command) => written.includes(command.split(" -")[0] ?? command)).length +
      named.filter((word) => words.has(word)).length;
    // A word that one rule has to itself finds that rule. One that many have needs company.
    const search = topics.reduce((sum, topic) => sum + (words.has(topic) ? (shared.get(topic) ?? 1) ** -0.5 : 0), 0);
    return { rule, score: links * LINK + search };
  });
  return scored
    .filter(({ score }) => score >= 0.7)
    .sort((a, b) => b.score - a.score)
    .slice(0, limit)
    .map(({ rule }) => rule);
}

/** The global rules, then the linked ones that bear on the work in hand. */
export function anchorRules(rules: readonly RuleInForce[], focus: Focus): RuleInForce[] {
  return [...rules.filter(isGlobal), ...relevantRules(rules, focus)];
}

const HEADING = "Rules in force, kept by Heldover. Each is quoted word for word.";

/** The rules as Markdown, or "" when there are none. If some do not fit, the weakest go first and the text says so. */
export function rulesText(
  rules: readonly RuleInForce[],
  { maxBytes = Infinity }: { readonly maxBytes?: number | undefined } = {},
): string {
  if (rules.length === 0) return "";
  const quoted = ({ text }: RuleInForce): string => `\n\n${text.replace(/^/gm, "> ")}`;
  const missing = (count: number): string =>
    `\n\n${count} more did not fit here. \`heldover rules list\` shows them all.`;
  const whole = HEADING + rules.map(quoted).join("");
  if (Buffer.byteLength(whole) <= maxBytes) return whole;

  // The host sends an imported rule's file itself.
  const worth = (rule: RuleInForce): number => (rule.source ? 0 : rule.strength) + (isGlobal(rule) ? 0.5 : 0);
  let room = maxBytes - Buffer.byteLength(HEADING + missing(rules.length));
  if (room < 0) return "";
  const kept = new Set<RuleInForce>();
  for (const rule of rules.toSorted((a, b) => worth(b) - worth(a))) {
    const size = Buffer.byteLength(quoted(rule));
    if (size > room) continue;
    room -= size;
    kept.add(rule);
  }
  return (
    HEADING +
    rules
      .filter((rule) => kept.has(rule))
      .map(quoted)
      .join("") +
    missing(rules.length - kept.size)
  );
}
