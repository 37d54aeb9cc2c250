import { type Decision, inForce, type Rule, type Said, type WorkRecord } from "../record/record.js";
import { LABELS, MAY_HOLD, MOSTLY_RULES } from "../record/rounds/layout.js";
import { headOf, oneLine } from "../text/cut.js";
import { inQuotes } from "../text/markdown.js";
import { leadOf } from "../text/sentences.js";
import { coverage, topicWords } from "../text/words.js";
import type { Page } from "./page.js";
import { gistPriority, PRIORITY, rulePriority, SHARES } from "./priority.js";

/** A message up to this long is quoted whole or not at all. */
const SHORT = 400;

export const ruleName = ({ ref, span, text }: Rule): string => `rule ${ref} ${span[0]} ${text}`;
export const messageName = ({ ref }: { readonly ref: string }): string => `message ${ref}`;

const lengthOf = (passages: readonly string[]): number => passages.reduce((sum, passage) => sum + passage.length, 0);

/** The first sentences of a message. A paste has no sentences, so it is cut between words. */
export function opening(passages: readonly string[], limit: number): string[] {
  if (lengthOf(passages) <= limit) return [...passages];
  const first = passages[0] ?? "";
  const lead = leadOf(first, limit);
  return [
    oneLine(lead).length >= Math.min(oneLine(first).length, limit * 0.4)
      ? lead
      : leadOf(first, 2 * limit).length > lead.length
        ? leadOf(first, 2 * limit)
        : headOf(first, limit),
  ];
}

/** What a quote of these passages holds: the message, and each rule that stands in them. */
export function coversOf(record: WorkRecord, ref: string, passages: readonly string[]): string[] {
  const rules = record.exact.rules.filter((rule) => rule.ref === ref && inForce(rule));
  return [
    messageName({ ref }),
    ...rules.filter(({ text }) => passages.some((passage) => passage.includes(text))).map(ruleName),
  ];
}

export function mostlyRules(record: WorkRecord, ref: string, passages: readonly string[]): boolean {
  const rules = record.exact.rules.filter((rule) => rule.ref === ref && inForce(rule));
  return lengthOf(rules.map(({ text }) => text)) >= MOSTLY_RULES * lengthOf(passages);
}

/** The line under a message: what it answered, or what it changed. */
export function noteUnder(record: WorkRecord, said: Said): string {
  const answers = record.exact.decisions.find(({ ref }) => ref === said.ref)?.answers;
  const note = answers ? LABELS.answers + inQuotes(answers) : said.intervention?.changed;
  return note ? `\n\n${note}` : "";
}

export function addPlan(page: Page, decision: Decision, section: "goal" | "rules", budget: number): void {
  const title = LABELS.plan + inQuotes(decision.text) + page.cite(decision.ref);
  const constraints = (decision.plan?.constraints ?? []).map((text) => LABELS.constraint + text);
  const steps = section === "goal" ? (decision.plan?.steps ?? []).map((text) => LABELS.step + text) : [];
  const current = section === "goal";
  const order = current ? 0 : page.place(decision.ref);
  const share = { name: "plan", tokens: budget * SHARES.plan };
  const name = `plan ${decision.ref}`;
  const levels = [
    { priority: current ? PRIORITY.goal : PRIORITY.claim, lines: [] },
    {
      priority: current ? PRIORITY.names : PRIORITY.longMessage,
      lines: [...constraints.slice(0, 3), ...steps.slice(0, 6)],
      share,
    },
    { priority: current ? PRIORITY.planDetail : PRIORITY.spare, lines: [...constraints, ...steps], share },
  ];
  for (const { lines, ...level } of levels) {
    page.add({
      ...level,
      section,
      order,
      text: [title, ...lines].join("\n"),
      covers: [name, ...lines.map((line) => name + line)],
    });
  }
}

function addRules(page: Page, record: WorkRecord): void {
  for (const rule of record.exact.rules.filter(({ author }) => author === "human")) {
    const order = page.place(rule.ref) + rule.span[0] / 1e9;
    if (!rule.liftedBy) {
      page.add({
        section: "rules",
        order,
        priority: rulePriority(rule),
        text: page.quote([rule.text], rule.ref),
        covers: [ruleName(rule)],
      });
    }
  }
}

/** Rules that were said one straight after the other read better, and cost less, as one quote. */
function addRuns(page: Page, record: WorkRecord): void {
  let run: Rule[] = [];
  for (const rule of record.exact.rules.filter(inForce)) {
    const last = run.at(-1);
    run =
      last && rule.ref !== "" && last.ref === rule.ref && rule.span[0] - last.span[1] === 1 ? [...run, rule] : [rule];
    if (run.length === 1) continue;
    page.add({
      section: "rules",
      order: page.place(rule.ref) + rule.span[0] / 1e9,
      priority: Math.min(...run.map(rulePriority)) - 0.01,
      text: page.quote([run.map(({ text }) => text).join(" ")], rule.ref),
      covers: run.map(ruleName),
    });
  }
}

function addMessage(page: Page, record: WorkRecord, said: Said, recency: number): void {
  const { ref, passages, gist, abridged } = said;
  const rules = record.exact.rules.filter((rule) => rule.ref === ref && rule.author === "human");
  const decision = record.exact.decisions.find((made) => made.ref === ref && made.answers);
  const spent =
    decision?.goAhead === true &&
    said.status !== "open" &&
    (said.status === "done" || page.place(ref) < page.place(record.resume.goal?.ref ?? ref));
  const decided = decision !== undefined && !spent;
  const length = lengthOf(passages);
  const order = page.place(ref);
  const lifted = rules
    .filter(({ liftedBy }) => liftedBy)
    .map(({ text, liftedBy }) => `\n\n${LABELS.lifted}${inQuotes(text)}${page.cite(liftedBy?.ref)}`)
    .join("");
  const notes = noteUnder(record, said) + lifted;
  const current = page.isCurrent(ref);
  const name = messageName(said);
  const aside = rules.length === 0 && !decision && (gist?.strength ?? 0) >= MAY_HOLD ? "mentioned" : "said";
  const section = (!lifted && mostlyRules(record, ref, passages)) || decided ? "rules" : aside;
  const covers = (shown: readonly string[]): string[] => [
    ...(section === "rules" ? coversOf(record, ref, shown) : [name]),
    ...(gist && shown.some((passage) => passage.includes(gist.text)) ? [`gist ${ref}`] : []),
  ];

  if (gist && !decision && !lifted && !record.exact.rules.some(({ text }) => text === gist.text)) {
    const part = gist.text.length < length;
    const text = page.quote([gist.text], ref, part || abridged);
    page.add({
      section: aside,
      order,
      priority: gistPriority(gist.strength) - gist.text.length / 40,
      text,
      covers: [`gist ${ref}`, ...(part ? [] : [name])],
    });
  }
  // An old "yes" says little, and the question that it needs is long.
  const boost =
    10 * recency - (spent && length < 20 ? 14 : 0) + (said.intervention ? 5 : 0) + (said.status === "open" ? 8 : 0);
  const base = !current
    ? decided
      ? PRIORITY.longMessage
      : PRIORITY.spare
    : decided
      ? PRIORITY.decision
      : length <= SHORT
        ? PRIORITY.said
        : PRIORITY.longMessage;
  const lead = opening(passages, SHORT);
  const cut = lengthOf(lead) < length;
  // Of a message from an earlier session, only its rules are still wanted.
  if (!current && rules.length > 0 && !decided) return;
  const open = said.status === "open" && current && !notes ? "\n\nstill open" : "";
  // The user's words come before our note on what they changed.
  const noteWaits = said.intervention?.changed !== undefined && !decision && !lifted;
  if (noteWaits)
    page.add({
      section,
      order,
      priority: base + boost,
      text: page.quote(lead, ref, cut || abridged),
      covers: covers(lead),
    });
  page.add({
    section,
    order,
    priority: base + boost - (noteWaits ? 8 : 0),
    text: page.quote(lead, ref, cut || abridged) + notes + open,
    covers: [...covers(lead), ...(notes ? [`notes ${ref}`] : [])],
  });
  if (!cut) return;
  const text = page.quote(passages, ref, abridged) + notes + open;
  page.add({
    section,
    order,
    priority: PRIORITY.spare - 4 + 8 * recency,
    text,
    covers: [...covers(passages), `notes ${ref}`, `whole ${ref}`],
  });
}

/** The application's rules that bear on the request: those that share its words, and the strong ones that stand under no topic of their own. */
function addOperatorRules(page: Page, record: WorkRecord, budget: number): void {
  const rules = record.exact.rules.filter(({ author }) => author === "operator");
  const { goal, request, effects, lastStep } = record.resume;
  const recent = record.exact.said.slice(-4).flatMap(({ passages }) => passages);
  const asked = new Set(
    topicWords(
      [
        goal?.text,
        ...recent,
        ...(request?.passages ?? []),
        lastStep?.text,
        ...effects.slice(-2).map(({ key }) => key.split("(")[0]),
      ].join(" "),
    ),
  );
  const wordsOf = rules.map((rule) => topicWords(`${rule.topic ?? ""} ${rule.text}`));
  // A word that most rules have tells none of them apart.
  const rarity = (word: string): number =>
    Math.log(1 + rules.length / wordsOf.filter((words) => words.includes(word)).length);
  const scores = wordsOf.map(
    (words) =>
      words.filter((word) => asked.has(word)).reduce((sum, word) => sum + rarity(word), 0) /
      Math.sqrt(words.length + 4),
  );
  const best = Math.max(...scores, 1e-9);
  const share = { name: "operator", tokens: budget * SHARES.operator };
  rules.forEach((rule, i) => {
    const general = rule.topic === rules[0]?.topic;
    const bearing = (scores[i] ?? 0) / best + 0.25 * coverage(topicWords(rule.topic ?? ""), asked);
    const worth = Math.max(bearing, general ? 0.9 : 0) * (0.3 + 0.7 * rule.strength);
    const priority = worth < 0.3 ? PRIORITY.floor - 10 : PRIORITY.operatorRule - 25 + 30 * worth;
    page.add({
      section: "operator",
      priority,
      share,
      text: page.bullet({ ref: rule.ref, text: inQuotes(rule.text) }),
      covers: [ruleName(rule)],
    });
  });
}

/** The user's words, other than the goal and the latest request, and what else is exact. */
export function addExact(page: Page, record: WorkRecord, budget: number, systemResent: boolean): void {
  const { said, decisions, facts } = record.exact;
  const { goal, request } = record.resume;
  addRules(page, record);
  addRuns(page, record);
  const seen = new Set<string>(request ? [request.passages.join()] : []);
  said.toReversed().forEach((message, age) => {
    const text = message.passages.join() + noteUnder(record, message);
    if (message.ref !== goal?.ref && message.ref !== request?.ref && !seen.has(text))
      addMessage(page, record, message, 0.93 ** age);
    seen.add(text);
  });
  for (const decision of decisions) {
    if (decision.plan && decision.ref !== goal?.ref) addPlan(page, decision, "rules", budget);
    if (decision.plan || said.some(({ ref }) => ref === decision.ref)) continue;
    const text =
      page.quote([decision.text], decision.ref) +
      (decision.answers ? `\n\n${LABELS.answers}${inQuotes(decision.answers)}` : "");
    page.add({
      section: "rules",
      order: page.place(decision.ref),
      priority: PRIORITY.fact,
      text,
      covers: [`decision ${decision.ref} ${decision.text}`],
    });
  }
  for (const fact of facts)
    page.add({ section: "facts", priority: PRIORITY.fact, text: page.bullet(fact), covers: [`fact ${fact.text}`] });
  if (!systemResent) addOperatorRules(page, record, budget);
}
