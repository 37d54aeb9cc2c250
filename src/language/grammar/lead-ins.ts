// A heading or a lead-in governs what stands under it: "Never do these:" makes bans of its items, and "When reviewing
// a PR:" limits them to that work.
import { longRegex } from "../../text/long-regex.js";
import { sentencesOf } from "../sentences.js";
import { anyOf, plain, topicWords } from "../words.js";
import { FORBIDDING, FUNCTION_WORD, PROGRAMS, TIME } from "./wording.js";

const VERB = "run|use|edit|write to|touch|modify|change|delete|commit|read|call|execute|open|access";
const FORBIDS = `never|not|cannot|(?:do|must|should|ca|are)n'?t|don'?ts|avoid|stop|none|forbidden|prohibit(?:ed|ions)|banned|disallowed|
  off[- ]limits|hands off|no-?gos?|no-nos|red lines|under no circumstances?|out of|away from|alone|(?:protected|read[- ]only|frozen)(?= (?:files|paths|dir|fold))`;
const WANTS_YES =
  "ask(?:ing)?|(?:check(?: in)?|confirm) with|approval|confirmation|permission|sign[- ]?off|my ok(?:ay)?";
/** What else a lead-in may say and still be about nothing but its list. "Tests that do not run" has a subject of its own. */
const POINTS_AT_LIST = `an?|the|th[eo]se|this|that(?:'s)?|which|what|them|following|below|list|few|some|all|any(?:thing)?|of|on|in|for|to|at|with|by|
  things?|stuff|files?|folders?|paths?|director(?:y|ies)|commands?|tools?|actions?|operations|areas|zones?|here|around|repo(?:sitory)?|project|codebase|
  you(?:'re)?|u|we|me|my|i(?= (?:do not|don'?t|never) want)|agents?|claude|user|developer|maintainers?|human|kindly|see|every|each|time|is|are|be|do(?:ing)?|running|must|should|shall|may|can|will|want|allowed|permitted|(?<=not )(?:fine|ok|okay)|two|three|four|couple|
  please|pls|and|also|but|so|ever|again|always|strictly|absolute(?:ly)?|hard|explicit|hand|manually|directly|costs|times|no matter|under any circumstances|
  first|before|without|only|get|needs?|needed|requir(?:es?|ed|ing)|leave|stay|keep|${VERB}|(?<=be )(?:edited|modified|changed|touched|used|deleted)`;
const ONLY_LEADS_IN = longRegex(`^(?:(?:${FORBIDS}|${WANTS_YES}|${POINTS_AT_LIST}),?(?: |$))+$`);
const [SAYS_NO, SAYS_ASK, NAMES_VERB] = [anyOf(FORBIDS), anyOf(WANTS_YES), anyOf(VERB)];
/** It tells what happens, or what need not be done. */
const DESCRIBES = anyOf("(?:that|which) (?:do|can|will)(?: ?not|n?'?t)|(?:not|n'?t) (?:need|requir|ask)\\w*|never ask");
const SCOPES =
  /^(?:when|whenever|while|if|during|before|after|once|for \w+ing|in \w+ mode|only (?:when|if|for))\b|^(?:(?:in|inside|under|within) (?:the )?(?:\S*\/\S*|[`⟦]\S+)(?: folder| directory)?|on (?:the |an? )?\S+ branch(?:es)?|for (?:hotfix|release|review|refactor)\w*)$/i;
const ASIDE = longRegex(
  `^before (?:we|you) (?:begin|start),? | (?:${TIME}|while you(?:'re| are) (?:at it|(?:in )?t?here|working)|while i(?:'m| am) (?:at \\w+|away|out|gone))$`,
  "i",
);
const UNTIL_TOLD = /^(?:(?:not|never) (?:until|unless)|only (?:when|if|after)) i (?:say(?: so)?|ask|tell you|approve)$/;
const REVIEWS = /^(?:pr|code|pull request) reviews?$|^reviewing\b/i;
const STANDS_ALONE = longRegex(`^\\W*(?:${FORBIDDING} |always )|^[^(,;—–]*\\binstead\\b`, "i");
const OPENS_WITH_VERB = longRegex(`^(?:${VERB})\\b`, "i");

const LIST_ITEM = /^[ \t]*(?:[-*+•❌🚫⛔]|\d{1,3}[.)]|[a-h]\))\s+(.*)/u;
const MAX_LEAD_IN = 100;

export type LeadIn =
  | { readonly kind: "bans"; readonly verb?: string | undefined; readonly asksFirst?: boolean }
  | { readonly kind: "scopes"; readonly text: string };

/** What a heading, or the words before a colon, do to the items that follow. Most do nothing. */
export function readLeadIn(line: string): LeadIn | undefined {
  const last = sentencesOf(line).at(-1)?.text ?? "";
  const text = last
    .replaceAll("’", "'")
    .replace(/^[a-z]+(?:_[a-z]+)+(?=:?$)/, (key) => key.replaceAll("_", " "))
    .replace(/^[^\p{L}]+|\s*\([^()]*\)\W*$|[^\p{L}\d⟧`/]+$/gu, "");
  if (text.length > MAX_LEAD_IN || /\bdo'?s\b/i.test(text)) return undefined;
  const banning = bansIn(text.replace(ASIDE, ""));
  const isScope = SCOPES.test(text) && !/^before (?:we|you) (?:begin|start)/i.test(text);
  if (banning?.asksFirst || (banning && !isScope)) return banning;
  if (isScope) return { kind: "scopes", text };
  const occasion = /^[^,]{1,40}, (when(?:ever)? .+)/i.exec(text)?.[1];
  if (occasion) return { kind: "scopes", text: occasion };
  if (REVIEWS.test(text)) return { kind: "scopes", text: "When reviewing" };
  // What comes before may be a reason or a title: "To keep prod safe you must never", "Pitfalls (never do these)".
  const ending =
    /\(([^()]+)\)\W*$/.exec(last)?.[1] ?? /.*(?:, | (?=(?:you|we|agents?|please|so) ))(.+)/i.exec(text)?.[1];
  return ending ? bansIn(ending) : undefined;
}

function bansIn(words: string): (LeadIn & { kind: "bans" }) | undefined {
  const text = plain(words).replace(UNTIL_TOLD, "ask first");
  if (!ONLY_LEADS_IN.test(text) || DESCRIBES.test(text)) return undefined;
  const forbids = SAYS_NO.test(text);
  // "Never without asking" and "ask before" want a yes, and "do these without asking" does not.
  const asksFirst = SAYS_ASK.test(text) && /\b(?:without|first|before|need|requir|only)/.test(text);
  if (asksFirst ? forbids !== text.includes("without") : !forbids) return undefined;
  const verb = NAMES_VERB.exec(text.replace(/read[- ]only/, ""))?.[0];
  return { kind: "bans", verb, asksFirst };
}

/** The topic words of a request, by which a rule that is limited to one kind of work is found to apply. */
export function workIn(request: string): string[] {
  const reviews =
    /\b(?:look (?:at|over)|go (?:over|through)|check|read|feedback on|thoughts on)\b.{0,30}\b(?:pr|mr|pull request|diff)\b/i;
  // "No release today" is not about a release.
  const words = request.replace(/\b(?:no|not an?) \w+/gi, "");
  return topicWords(reviews.test(request) ? `${words} review` : words);
}

type IsPath = (word: string) => boolean;

/** Whether the words are a program and its subcommand or flag, with no remark on it. */
function isBareCommand(item: string): boolean {
  const [program = "", next = "", ...flags] = item.split(" ");
  const isRemark = /^(?:go|make)$/.test(program) || /^(?:ok|okay|fine|allowed|instead|only)\b/.test(next);
  return PROGRAMS.has(program) && !isRemark && !FUNCTION_WORD.test(next) && flags.every((one) => one.startsWith("-"));
}

/** The sentences of one line, each with what the lead-ins before its colons say. */
function governed(line: string, isPath: IsPath): string[] {
  const [, head = "", item = ""] = /^(.{1,200}?):[ \t]+(?:[-*] )?(\S.*)$/s.exec(line) ?? [];
  const lead = head ? readLeadIn(head) : undefined;
  if (!lead) return sentencesOf(line).map(({ text }) => text);
  const before = sentencesOf(head)
    .slice(0, -1)
    .map(({ text }) => text);
  const [first = "", ...others] = governed(item, isPath);
  if (lead.kind === "scopes") return [...before, ...[first, ...others].map((text) => `${lead.text}, ${text}`)];
  if (STANDS_ALONE.test(first)) return [...before, first, ...others];
  // In YAML a list may stand in square brackets.
  const bracketed = /^\[(.*)\]$/.exec(first)?.[1];
  const areCommands = first
    .split(/, (?:and |or )?/)
    .every((one, at) => isBareCommand(one) || (at > 0 && /^\w+ing\.?$/.test(one)));
  const listed = bracketed || areCommands ? (bracketed ?? first).replace(/, (?:and |or )?/g, " or ") : first;
  const thing = listed.replace(/^[^\w⟦.*~/-]+|[.;,]+$/g, "");
  const implied = isPath(thing.split(/[\s,]/)[0] ?? "") ? "touch" : undefined;
  const verb = OPENS_WITH_VERB.test(thing) ? undefined : (lead.verb ?? implied);
  const opening = lead.asksFirst ? "ask me before" : "never";
  return [...before, [opening, verb, thing].filter(Boolean).join(" "), ...others];
}

const cellsOf = (row: string): string[] =>
  row
    .split("|")
    .slice(1, -1)
    .map((cell) => cell.trim());
const forbids = (words = ""): boolean => readLeadIn(words)?.kind === "bans";

/** Whether the head of a table makes bans of one of its columns. */
export const headsBans = (row: string): boolean => cellsOf(row).some(forbids);

/** A table's rows as list items. A column's head leads into its cells, and so does "never edit" beside a path. */
function asItems(table: string): string {
  const rows = table.split("\n").map(cellsOf);
  const head = /^[ :|-]+$/.test(table.split("\n")[1] ?? "") ? (rows.splice(0, 2)[0] ?? []) : [];
  const items = rows.flatMap((row) => {
    if (head.some(forbids)) return row.flatMap((cell, at) => (cell && forbids(head[at]) ? `${head[at]}: ${cell}` : []));
    const cells = row.filter((cell) => !/^\d*$/.test(cell));
    return (forbids(cells[1]) ? [cells[1], cells[0]] : cells).join(": ");
  });
  return items.map((item) => `- ${item}`).join("\n");
}

const EDIT = "(?:edit|change|modify|touch)";
const EDITABLE = `(?:(?:the )?(?:only )?(?:files|paths|folders|directories) (?:that )?you(?: may| can|(?:'re| are) allowed to) ${EDIT}(?: are)?|
  (?:editable|allowed) (?:files|paths)|(?:you (?:may|can) )?(?:only ${EDIT}|${EDIT} only)(?: these| the following)?(?: files| paths)?):`;
const HEADS_EDITABLE = longRegex(`^${EDITABLE}$`, "i");
const EDITABLE_LIST = longRegex(
  String.raw`(?<=^|[.\n] ?)${EDITABLE}((?:\s*\n[ \t]*(?:[-*+•]|\d+[.)]) \S+(?=[ \t]*(?:\n|$)))+)(?!\s*\n[ \t]*(?:[-*+•]|\d+[.)]) )`,
  "gi",
);

/** Whether the line leads into a list of all the files that may change. Such a list is one rule, and no item holds alone. */
export const headsEditable = (line: string): boolean => HEADS_EDITABLE.test(line);

const asLimit = (_: string, list: string): string => `only edit ${list.match(/\S+(?=[ \t]*$)/gm)?.join(" or ")}.`;

/** The sentences of `text`, reworded so that each item of a list says alone what it said under its lead-in. */
export function followLeadIns(text: string, isPath: IsPath): string[] {
  const blocks: string[] = [];
  let lead: string | undefined;
  let wraps = false;
  const lines = text
    .replace(/^ {0,3}> ?/gm, "")
    .replace(EDITABLE_LIST, asLimit)
    .replace(/^\|.*\|(?:\r?\n\|.*\|)*/gm, asItems)
    .split("\n");
  for (const [at, line] of lines.entries()) {
    const item = LIST_ITEM.exec(line)?.[1];
    const beforeList = item === undefined && LIST_ITEM.test(lines[at + 1] || (lines[at + 2] ?? ""));
    const heads = (beforeList || /^\s*#|:\s*$/.test(line)) && readLeadIn(line) !== undefined;
    if (heads) {
      const sentences = sentencesOf(line);
      lead = sentences.at(-1)?.text.replace(/:\s*$/, "");
      blocks.push(line.slice(0, sentences.at(-1)?.span[0]));
    } else if (lead !== undefined && item !== undefined) blocks.push(`${lead}: ${item}`);
    else if (line.trim() !== "") {
      // A line that is indented under an item goes on with the list.
      if (!/^\s/.test(line)) lead = undefined;
      blocks.push(wraps && item === undefined ? `${blocks.pop()}\n${line}` : line);
    }
    wraps = !heads && line.trim() !== "";
  }
  return blocks.flatMap((block) => governed(block, isPath));
}
