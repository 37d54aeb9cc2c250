import type { EventWriter } from "../../event-writer.js";
import type { Records } from "../../format.js";
import { type Fields, fields, str } from "../../json.js";

/** Describes the session, and returns its messages. An undo leaves them in place, so it becomes one more record. */
export function openSession(info: Fields, messages: Records, out: EventWriter): Records {
  out.name(str(info.id));
  const cwd = str(info.directory ?? fields(info.location).directory);
  out.describe({ cwd, parent: str(info.parentID), forkedFrom: str(info.forkedFrom) });
  const undone = fields(info.revert).messageID;
  for (let index = messages.length - 1; undone && index >= 0; index--) {
    const message = fields(messages.at(index));
    if ((message.id ?? fields(message.info).id) !== undone) continue;
    const undo = { id: `undo ${index}`, type: "undo", to: index + 1 };
    return { length: messages.length + 1, at: (at) => (at < messages.length ? messages.at(at) : undo) };
  }
  return messages;
}
