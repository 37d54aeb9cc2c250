import type { MessageEvent, Ref } from "../transcript/event.js";
import { mask } from "../transcript/mask.js";
import { removeWhere } from "./bounded.js";
import { foldRun } from "./evidence/evidence.js";
import { addAgent, addHuman } from "./exact/conversation.js";
import { withPointingRule } from "./exact/pointing-rule.js";
import { addOperatorRules, addRule, endRules, rulesStated, unsureBans } from "./exact/rules.js";
import { addSaying } from "./exact/sayings.js";
import { readUnsettled } from "./exact/second-reading.js";
import { turnOf } from "./exact/turn.js";
import { readUtterance } from "./exact/utterance.js";
import { carry } from "./rounds/carry.js";
import { earlierHandoff } from "./rounds/parse-handoff.js";
import { type FoldState, mention } from "./state.js";
import { addRemark } from "./work/claims.js";
import { USE } from "./work/files.js";
import { namesAtStart, namesIn } from "./work/names.js";
import { noteUnbacked } from "./work/unbacked.js";

const SCANNED = 8000;

export function onMessage(state: FoldState, event: MessageEvent): void {
  const { ref, author } = event;
  if (author === "host" && event.via !== "hook") return;
  let text = mask(event.text);
  const earlier = author === "human" || author === "host" ? earlierHandoff(text) : undefined;
  if (earlier) {
    carry(state, earlier);
    // Blanked, not cut, so that spans still count from the start of the message.
    text = "\n".repeat(earlier.length) + text.slice(earlier.length);
  }
  if (text.trim() === "") return;
  if (author === "operator") addOperatorRules(state.rules, ref, text);
  if (author === "agent") onAgent(state, ref, text);
  if (author === "human") onHuman(state, event, text);
}

function onAgent(state: FoldState, ref: Ref, text: string): void {
  addAgent(state.conversation, ref, state.at, text);
  readUnsettled(state.conversation, state.rules);
  addRemark(state.claims, { ref, at: state.at, text });
  noteUnbacked(state.unbacked, { ref, text }, state.work, state.at, state.files.files.length > 0);
  mention(state, namesIn(text.slice(0, SCANNED)), USE.spokenOf, ref);
  state.halt = undefined;
}

function onHuman(state: FoldState, event: MessageEvent, text: string): void {
  const { conversation, at } = state;
  const { ref } = event;
  const turn = turnOf(conversation, text, event);
  const utterance = readUtterance(turn);
  const rules = withPointingRule(
    rulesStated(text, utterance, state.rules.rules),
    utterance.sentences,
    state.sayings.calls,
  );
  addSaying(state.sayings, ref, turn, utterance, rules, unsureBans(text, utterance, rules));
  endRules(state.rules, state.sayings.recent, state.sources.at(-1)?.cwd);
  for (const rule of rules) addRule(state.rules, { ...rule, ref, author: "human" });
  addHuman(conversation, ref, at, turn, { ...utterance, rules });
  mention(state, namesIn(utterance.opening.join("\n")), USE.askedFor, ref);
  for (const paste of utterance.pastes.slice(0, 8)) {
    mention(
      state,
      namesAtStart(paste, SCANNED / 2).filter(({ kind }) => kind !== "id"),
      USE.spokenOf,
      ref,
    );
    foldRun(state.evidence, {
      ref,
      at,
      tool: "paste",
      input: undefined,
      action: { kind: "other" },
      text: paste,
      outcome: "ok",
    });
  }
  // A call that the user spoke over, and that changes nothing, will not be answered and need not be.
  if (event.via === undefined) removeWhere(state.work.open, ({ effect, running }) => !effect && !running);
  state.begun = true;
  state.halt = undefined;
}
