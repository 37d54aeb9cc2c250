import { DIRECTIVE } from "../../language/read-statement.js";
import { splitCode } from "../../text/markdown.js";
import type { Ref, Todo } from "../../transcript/event.js";
import { namesSession } from "../../transcript/ref.js";
import { trim } from "../bounded.js";
import { carryEvidence } from "../evidence/evidence.js";
import { addRule } from "../exact/rules.js";
import type { Effect } from "../record.js";
import type { FoldState } from "../state.js";
import { carryClaim } from "../work/claims.js";
import { touchFile, USE, useNames } from "../work/files.js";
import { namesIn } from "../work/names.js";
import { keepEffect } from "../work/work.js";
import { carryPlans, carryQuotes } from "./carry-exact.js";
import { LABELS, LEFT_OUT, type Section } from "./layout.js";
import { type EarlierHandoff, unquoted } from "./parse-handoff.js";

const LIMITS = { observations: 40, notes: 12, facts: 100 };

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

  const last = blocks.find(
    ({ section, text, excerpt }) => section === "stopped" && text.startsWith(LABELS.lastMessage) && excerpt?.length,
  );
  if (last?.excerpt) state.journal.carriedMessage = { ref: last.ref ?? fallback, text: last.excerpt.join("\n") };

  const todos = blocks.flatMap(({ section, text }): Todo[] => {
    const status = text.startsWith(LABELS.doing) ? "active" : text.startsWith(LABELS.todo) ? "pending" : undefined;
    return section === "next" && status ? [{ status, text: text.slice(text.indexOf(": ") + 2) }] : [];
  });
  const next = blocks.find(({ section }) => section === "next");
  // The first release named one to-do in the next action, and listed only the others.
  const first = /^Do to-do \d+ of \d+, "(.*?)"(?:, then run|\.$)/.exec(next?.text ?? "")?.[1];
  if (!state.begun)
    state.todos = { at: state.at, items: first ? [{ status: "active", text: first }, ...todos] : todos };
  state.carried.next = next && { ref: next.ref, text: next.text.replace(/\.$/, "") };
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
    if (text) addRule(state.rules, { ref, span: [0, text.length], text, author: "operator", strength: DIRECTIVE });
  },
  facts(state, line, ref) {
    state.carried.facts.push({ ref: ref.endsWith(":0") ? undefined : ref, text: itemOf(line) });
    trim(state.carried.facts, LIMITS.facts);
  },
  claims: (state, line, ref) => carryClaim(state.claims, { ref, text: unquoted(line) }, state.at),
  history: (state, line, ref) =>
    line.startsWith(LABELS.finding) ? carryClaim(state.claims, { ref, text: unquoted(line) }, state.at) : undefined,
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
    const count = (noun: string): number => Number(new RegExp(`(\\d+) ${noun}`).exec(line)?.[1] ?? 0);
    state.rules.dropped += count("rules? did not fit") + count(LEFT_OUT.rules);
    state.conversation.dropped += count(LEFT_OUT.messages);
    state.work.dropped += count(LEFT_OUT.effects);
    state.results.dropped += count(LEFT_OUT.observations);
  },
};
