// Rules, decisions, approved plans and facts.
import { type Decision, inForce, type Rule, type WorkRecord } from "../record/record.js";
import { LABELS } from "../record/rounds/layout.js";
import { inQuotes } from "../text/markdown.js";
import type { Page } from "./page.js";
import { PRIORITY, rulePriority, SHARES } from "./priority.js";
import { ruleName } from "./quoting.js";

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

export function addRules(page: Page, record: WorkRecord): void {
  const offer = (run: readonly Rule[], last: Rule): void =>
    page.add({
      section: "rules",
      order: page.place(last.ref) + last.span[0] / 1e9,
      priority: Math.min(...run.map(rulePriority)) - (run.length > 1 ? 0.01 : 0),
      text: page.quote([run.map(({ text }) => text).join(" ")], last.ref),
      covers: run.map(ruleName),
    });
  let run: Rule[] = [];
  for (const rule of record.exact.rules.filter(inForce)) {
    const last = run.at(-1);
    const follows = rule.ref !== "" && last?.ref === rule.ref && rule.span[0] - last.span[1] === 1;
    run = follows ? [...run, rule] : [rule];
    offer([rule], rule);
    // Rules that were said one straight after the other read better, and cost less, as one quote.
    if (follows) offer(run, rule);
  }
}

/** A decision whose message is still on record is quoted with that message, and the current plan as the goal. */
export function addDecisions(page: Page, { exact, resume }: WorkRecord, budget: number): void {
  for (const decision of exact.decisions) {
    const { ref, text, answers, plan } = decision;
    if (plan && ref !== resume.goal?.ref) addPlan(page, decision, "rules", budget);
    if (plan || exact.said.some((said) => said.ref === ref)) continue;
    page.add({
      section: "rules",
      order: page.place(ref),
      priority: PRIORITY.fact,
      text: page.quote([text], ref) + (answers ? `\n\n${LABELS.answers}${inQuotes(answers)}` : ""),
      covers: [`decision ${ref} ${text}`],
    });
  }
}

export function addFacts(page: Page, { exact }: WorkRecord): void {
  for (const fact of exact.facts)
    page.add({ section: "facts", priority: PRIORITY.fact, text: page.bullet(fact), covers: [`fact ${fact.text}`] });
}
