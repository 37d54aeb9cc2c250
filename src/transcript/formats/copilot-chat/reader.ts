import { type EventWriter, PARTS_PER_CALL } from "../../event-writer.js";
import type { Format } from "../../format.js";
import { type Fields, fields, list, str, sum } from "../../json.js";
import { replayChanges } from "./change-log.js";
import { pathOf, readEditPart, readQuestionsPart, readToolPart } from "./tools.js";

/** The values of a request's `modelState`. */
const [PENDING, CANCELLED, NEEDS_INPUT] = [0, 2, 4];

/** A reply's text comes in pieces, with each mention of a file or a symbol as a piece of its own. */
function proseOf(part: Fields): string {
  if (part.kind === undefined) return str(part.value);
  if (part.kind !== "inlineReference") return /^markdown/.test(str(part.kind)) ? str(fields(part.content).value) : "";
  const target = fields(part.inlineReference);
  return `\`${str(part.name ?? target.name) || pathOf(target.uri ?? target)}\``;
}

/** An edit is shown in a code block, whose two fences are left as pieces of their own. */
const LONE_FENCE = /^\s*`{3,}\w*\s*$/;

function readResponse(request: Fields, finished: boolean, out: EventWriter): void {
  const results = fields(fields(fields(request.result).metadata).toolCallResults);
  const parts = list(request.response).map(fields);
  let prose = "";
  const say = (): void => {
    out.message("agent", prose);
    prose = "";
  };
  for (const [index, part] of parts.entries()) {
    const isEdit = part.kind === "textEditGroup" || part.kind === "notebookEditGroup";
    const isForm = part.kind === "questionCarousel";
    if (!isEdit && !isForm && part.kind !== "toolInvocationSerialized") {
      if (!LONE_FENCE.test(proseOf(part))) prose += proseOf(part);
      continue;
    }
    out.skipTo((index + 1) * PARTS_PER_CALL);
    say();
    out.subagent = str(part.subAgentInvocationId) || undefined;
    if (isEdit) readEditPart(part, `edit-${out.n}-${index}`, out);
    else if (isForm) readQuestionsPart(part, `ask-${out.n}-${index}`, out);
    else readToolPart(part, results, out);
    out.subagent = undefined;
  }
  out.skipTo((parts.length + 1) * PARTS_PER_CALL);
  if (finished) say();
}

/** VS Code's chat: a stored session, whole or as a log of changes, or an export. Each request is one record. */
export const format: Format<null> = {
  start: () => null,

  unpack(documents, out) {
    const session = documents[0] && "requests" in documents[0] ? documents[0] : replayChanges(documents);
    const requests = list(session.requests).map(fields);
    out.name(str(session.sessionId ?? requests[0]?.requestId));
    return requests.map((request) => ({ ...request, id: request.requestId }));
  },

  read(request, _state, out) {
    const state = fields(request.modelState).value;
    const { errorDetails, metadata } = fields(request.result);
    const { summary, promptTokens } = fields(metadata);
    // A click on a button such as "Continue", and the news that a background command has ended, are requests too.
    const typed = !request.confirmation && request.isSystemInitiated !== true;
    out.at(request.timestamp);
    out.message(typed ? "human" : "host", str(fields(request.message).text ?? request.message));
    const finished = state !== PENDING && state !== NEEDS_INPUT;
    readResponse(request, finished, out);
    if (!finished) return;
    if (summary) out.add({ kind: "compaction", author: "host", summary: str(fields(summary).text) });
    out.usage(sum(promptTokens));
    if (state === CANCELLED || request.isCanceled === true) out.interrupt();
    else out.fault(str(fields(errorDetails).message));
  },
};
