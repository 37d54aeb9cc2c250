import { stripVTControlCharacters } from "node:util";
import { actionOf } from "../../action.js";
import type { Action } from "../../event.js";
import type { EventWriter } from "../../event-writer.js";
import { type Fields, fields, isFields, list, num, str, textOf, unpacked } from "../../json.js";

/** The values of `isConfirmed.type` for a call that the person denied or skipped. */
const REFUSED = new Set<unknown>([0, 5]);
/** These tools' edits follow as parts of their own, which name the file. */
const EDITS =
  /^(?:copilot|vscode)_(?:\w*[rR]eplaceString|applyPatch|createFile|insertEdit|editFile\w*|editNotebook)$|^(?:Create|Edit) File$/;
/** These only ask the person. What was asked about, or answered, is in another part. */
const ASKS = /^(?:vscode_get_\w*confirmation|vscode_askQuestions|copilot_askQuestions|Ask User)$/;

/** `fsPath` has the marks of the person's own system, which are wrong for a file on a remote one. */
export function pathOf(uri: unknown): string {
  const { scheme, fsPath, path } = fields(uri);
  return str(scheme === "vscode-remote" ? path : (fsPath ?? path));
}

/** The screen's line for a call is all that is stored of most inputs. It links to the file. */
function actionOfPart(part: Fields, input: unknown): Action {
  const [tool, data, line] = [str(part.toolId), fields(part.toolSpecificData), fields(part.invocationMessage)];
  const { userEdited, toolEdited, original } = fields(data.commandLine);
  const path =
    pathOf(Object.values(fields(line.uris))[0]) || (/\(file:\/\/([^\s#)]+)/.exec(str(line.value))?.[1] ?? "");
  if (data.kind === "terminal")
    return actionOf("shell", { command: userEdited ?? toolEdited ?? original ?? data.command });
  if (data.kind === "subagent") return actionOf("task", data);
  if (data.kind === "todoList" || EDITS.test(tool)) return { kind: "housekeeping" };
  if ((tool === "copilot_readFile" || tool === "Read") && path) return { kind: "read", path };
  if (tool === "copilot_listDirectory") return actionOf("ls", { path });
  if (/^copilot_(?:find|search)|^Search$/.test(tool))
    return { kind: "search", pattern: str(line.value ?? part.invocationMessage) };
  return actionOf(tool.replace(/^copilot_/, ""), input);
}

/** What the model was given is kept as a tree of prompt elements. */
function renderedText(value: unknown): string {
  if (Array.isArray(value)) return value.map(renderedText).join("");
  if (!isFields(value)) return str(value);
  return renderedText(value.text ?? value.content ?? value.value ?? value.node ?? value.children);
}

export function readToolPart(part: Fields, results: Fields, out: EventWriter): void {
  const [data, details] = [fields(part.toolSpecificData), fields(part.resultDetails)];
  const call = str(part.toolCallId);
  const isRefused = part.isConfirmed === false || REFUSED.has(fields(part.isConfirmed).type);
  if (ASKS.test(str(part.toolId)) && !isRefused) return;
  const input = unpacked(details.input ?? data.rawInput ?? data.commandLine);
  const action = actionOfPart(part, input);
  out.call(call, str(part.toolId), input, action);
  if (data.kind === "todoList") out.todos(data.todoList);
  if (part.isComplete === false) return;
  const screen = stripVTControlCharacters(str(fields(data.terminalCommandOutput).text)).replaceAll("\r\n", "\n");
  const report = data.kind === "subagent" ? data.result : undefined;
  const text = screen.trimEnd() || renderedText(report ?? details.output ?? results[call]) || str(part.resultError);
  const exit = num(fields(data.terminalCommandState).exitCode);
  if (isRefused) out.rejection(call, "");
  else if (exit !== undefined || part.resultError || details.isError === true) out.exited(call, text, exit, "failed");
  else out.unconfirmed(call, text);
}

/** A form of questions, each with the options that the person chose or the words that they typed. */
export function readQuestionsPart(part: Fields, id: string, out: EventWriter): void {
  for (const question of list(part.questions).map(fields)) {
    const given = fields(part.data)[str(question.id)];
    const { selectedValue, selectedValues, freeformValue } = fields(given);
    const answers = [given, selectedValue, ...list(selectedValues), freeformValue].filter(
      (each) => typeof each === "string",
    );
    out.answer(id, str(fields(question.message).value ?? question.message ?? question.title), answers.join("\n"));
  }
}

export function readEditPart(part: Fields, id: string, out: EventWriter): void {
  const path = pathOf(part.uri);
  out.call(id, "edit", { path, content: textOf(list(part.edits).flat()) });
  if (part.done !== false) out.result(id, "", "ok");
}
