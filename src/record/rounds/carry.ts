import { splitCode } from "../../text/markdown.js";
import { topicWords } from "../../text/words.js";
import type { Ref, Todo } from "../../transcript/event.js";
import { namesSession } from "../../transcript/ref.js";
import { trim } from "../bounded.js";
import { carryEvidence } from "../evidence/evidence.js";
import { keepDecision, keepMessage } from "../exact/conversation.js";
import { RULE_STRENGTH } from "../exact/rule-strength.js";
import { addRule } from "../exact/rules.js";
import { readUtterance } from "../exact/utterance.js";
import type { Effect, Said } from "../record.js";
import type { FoldState } from "../state.js";
import { carryClaim } from "../work/claims.js";
import { touchFile, USE, useNames } from "../work/files.js";
import { namesIn } from "../work/names.js";
import { keepEffect } from "../work/work.js";
import type { Block, EarlierHandoff } from "./earlier.js";
import { LABELS, MAY_HOLD, MOSTLY_RULES, type Section } from "./layout.js";

const LIMITS = { observations: 40, notes: 12, facts: 100 };
const NO_TOPIC: ReadonlySet<string> = new Set();

const unquoted = (text: string): string => text.slice(text.indexOf('"') + 1, text.lastIndexOf('"'));
const itemOf = (line: string): string => line.replace(/^- /, "");

/** Folds an earlier handoff back in, so that what it kept is kept again, word for word and under its first ref. */
export function carry(state: FoldState, { sources, blocks }: EarlierHandoff): void {
  const main = sources[0]?.session ?? "";
  const current = state.sources.at(-1);
  // A source with no id is named by how it starts, so a conversation that opens with this handoff can share its name.
  if (state.sources.some((source) => namesSession(main, source.session) && (source !== current || state.begun))) return;
  for (const { session } of sources.toReversed()) {
    const known = state.sources.some((source) => namesSession(session, source.session));
    if (!known) state.sources.splice(-1, 0, { session, format: "handoff", carried: true });
  }
  state.carried.at = state.at;
  const fallback = `${main}:0`;
  carryQuotes(state, blocks);
  carryPlans(state, blocks, fallback);
  for (const { section, quoted, text, ref } of blocks) if (!quoted) CARRIERS[section]?.(state, text, ref ?? fallback);

  const todos = blocks.flatMap(({ section, text }): Todo[] => {
    const status = text.startsWith(LABELS.doing) ? "active" : text.startsWith(LABELS.todo) ? "pending" : undefined;
    return section === "next" && status ? [{ status, text: text.slice(text.indexOf(": ") + 2) }] : [];
  });
  const next = blocks.find(({ section }) => section === "next");
  const first = /^Do to-do \d+ of \d+, "(.*?)"(?:, then run|\.$)/.exec(next?.text ?? "")?.[1];
  if (!state.begun)
    state.todos = { at: state.at, items: first ? [{ status: "active", text: first }, ...todos] : todos };
  state.carried.next = next && { ref: next.ref, text: next.text.replace(/\.$/, "") };
}

function carryQuotes(state: FoldState, blocks: readonly Block[]): void {
  const { conversation, at } = state;
  const own = conversation.messages.splice(0);
  const quotes = blocks
    .map((block, i) => ({ ...block, before: blocks[i - 1], after: blocks[i + 1] }))
    .filter(({ quoted }) => quoted);
  // The goal and the request are printed first, but they are the newest.
  for (const { section, text, ref, before, after } of [
    ...quotes.filter((quote) => quote.section !== "goal"),
    ...quotes.filter((quote) => quote.section === "goal"),
  ]) {
    if (!ref || !["goal", "rules", "mentioned", "said"].includes(section) || wasLifted(after)) continue;
    const passages = text
      .split(LABELS.gap)
      .map((passage) => passage.trim())
      .filter(Boolean);
    const { rules, gist, sentences } = readUtterance(passages.join("\n\n"), NO_TOPIC);
    const note = after && !after.quoted && after.section === section ? after.text : "";
    const answers = note.startsWith(LABELS.answers) ? unquoted(note) : undefined;
    if (answers)
      keepDecision(conversation, {
        ref,
        at,
        span: [0, text.length],
        text: passages[0] ?? text,
        answers,
        goAhead: section !== "rules" || undefined,
      });

    // Where it stood says what it was taken for when its context was still there to judge by.
    const listed = section === "rules" && !answers && rules.length === 0 && sentences.length > 0;
    const strength = RULE_STRENGTH + (gist?.strength ?? 0) / 10;
    const found = listed
      ? passages.map((passage) => ({ text: passage, span: [0, passage.length] as const, strength }))
      : rules;
    if (section === "rules" || (section === "goal" && isAllRule(rules, passages)))
      for (const rule of found) addRule(state.rules, { ...rule, ref, author: "human" });

    const status = section === "goal" && !/, (?:done|answered):$/.test(before?.text ?? "") ? "open" : "answered";
    const best = section === "rules" ? gist : (rules[0] ?? gist);
    const intervention = interventionIn(note);
    const opensTask =
      section === "goal" && !conversation.messages.some((message) => message.opensTask) && own.length === 0;
    if (opensTask) conversation.taskWords = topicWords(text);
    if (conversation.messages.some((message) => message.ref === ref)) continue;
    keepMessage(conversation, {
      ref,
      at,
      passages,
      opening: passages,
      abridged: text.includes(LABELS.gap),
      gist: best && { text: best.text, strength: placed(best.strength, section) },
      status,
      reply: "other",
      opensTask,
      intervention,
    });
  }
  conversation.messages.push(...own);
}

/** A message that holds a lifted rule is not carried, or the rule would come back. */
const wasLifted = (after: Block | undefined): boolean =>
  after?.quoted === false && after.text.startsWith(LABELS.lifted);

/** The section that a message stood in bounds its strength, and its words rank it within that. */
function placed(strength: number, section: Section): number {
  const within = Math.min(strength, RULE_STRENGTH - 0.01) / RULE_STRENGTH;
  const bounded = section === "mentioned" ? MAY_HOLD + within * (RULE_STRENGTH - MAY_HOLD) : within * MAY_HOLD;
  return Math.floor(100 * bounded) / 100;
}

/** Any other rule in the goal or the request is printed again among the rules. */
function isAllRule(rules: readonly { text: string }[], passages: readonly string[]): boolean {
  return rules.map(({ text }) => text).join("").length >= MOSTLY_RULES * passages.join("").length;
}

function interventionIn(note: string): Said["intervention"] {
  if (note.startsWith("stopped ")) return { kind: "interruption", changed: note };
  return note.startsWith("the agent then ") ? { kind: "correction", changed: note } : undefined;
}

function carryPlans(state: FoldState, blocks: readonly Block[], fallback: Ref): void {
  const under = (label: string, from: number, section: Section): string[] => {
    const rest = blocks.slice(from + 1);
    const end = rest.findIndex((block) => block.section !== section || !block.text.startsWith("- "));
    return rest
      .slice(0, end < 0 ? undefined : end)
      .filter(({ text }) => text.startsWith(label))
      .map(({ text }) => text.slice(label.length));
  };
  const plans = blocks.flatMap((block, i) =>
    !block.quoted && block.text.startsWith(LABELS.plan) ? [{ ...block, i }] : [],
  );
  for (const { section, text, ref, i } of plans.toSorted(
    (a, b) => Number(a.section === "goal") - Number(b.section === "goal"),
  )) {
    if (section !== "goal" && section !== "rules") continue;
    const plan = { constraints: under(LABELS.constraint, i, section), steps: under(LABELS.step, i, section) };
    // Only the plan that was the goal may become the goal again.
    keepDecision(state.conversation, {
      ref: ref ?? fallback,
      at: section === "goal" ? state.at : -1,
      span: [0, 0],
      text: unquoted(text),
      plan,
    });
  }
}

function carryEffect(state: FoldState, text: string, ref: Ref, effectState: Effect["state"]): void {
  keepEffect(state.work, { ref, key: splitCode(text).spans[0] ?? text, text, state: effectState });
}

/** What each section's plain lines become. */
const CARRIERS: Partial<Record<Section, (state: FoldState, line: string, ref: Ref) => void>> = {
  unverified(state, line, ref) {
    if (line.startsWith(LABELS.unknownEffect))
      return carryEffect(state, line.slice(LABELS.unknownEffect.length), ref, "unknown");
    state.carried.unverified.push({ ref: ref.endsWith(":0") ? undefined : ref, text: itemOf(line) });
    trim(state.carried.unverified, LIMITS.notes);
  },
  files(state, line, ref) {
    const names = namesIn(line);
    const [, path, use] = /^- (\S+): (edited|read)/.exec(line) ?? [];
    const declares = names.filter(({ kind }) => kind === "identifier").map(({ text }) => text);
    if (path) touchFile(state.files, path, { ref, kind: use === "read" ? "read" : "edited", declares }, state.at);
    const directory = /^- Also in (\S+\/): /.exec(line)?.[1] ?? "";
    useNames(
      state.files,
      names.map((name) => (name.kind === "file" ? { ...name, text: directory + name.text } : name)),
      USE.spokenOf,
      ref,
      state.at,
    );
  },
  operator(state, line, ref) {
    const text = unquoted(line);
    if (text) addRule(state.rules, { ref, span: [0, text.length], text, author: "operator", strength: RULE_STRENGTH });
  },
  facts(state, line, ref) {
    state.carried.facts.push({ ref: ref.endsWith(":0") ? undefined : ref, text: itemOf(line) });
    trim(state.carried.facts, LIMITS.facts);
  },
  claims: (state, line, ref) => carryClaim(state.claims, { ref, text: unquoted(line) }, state.at),
  effects: (state, line, ref) => carryEffect(state, itemOf(line), ref, "done"),
  evidence: (state, line, ref) =>
    line.endsWith(LABELS.verified) ? undefined : carryEvidence(state.evidence, ref, itemOf(line)),
  observations(state, line, ref) {
    const { spans, around } = splitCode(line);
    const text = spans[0];
    if (!text) return;
    const kind = around[0]?.includes("Exception") ? "exception" : around[0]?.includes("Error") ? "error" : "result";
    state.carried.observations.push({ kind, ref, subject: spans[1], text, weight: kind === "exception" ? 0.9 : 0.35 });
    state.results.dropped += trim(state.carried.observations, LIMITS.observations, ({ weight }) => weight);
  },
  leftOut(state, line) {
    const count = (noun: string): number => Number(new RegExp(`(\\d+) (?:older )?${noun}`).exec(line)?.[1] ?? 0);
    state.conversation.dropped += count("message");
    state.rules.dropped += count("rule");
    state.results.dropped += count("observation");
  },
};
