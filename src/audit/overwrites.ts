import { coverage, topicWords } from "../language/words.js";
import type { Note } from "../record/record.js";
import { baseName } from "../shell/paths.js";
import { clip, oneLine } from "../text/cut.js";
import type { CallEvent, Event, Todo, TodosEvent } from "../transcript/event.js";
import { eventText } from "../transcript/event-text.js";
import { mask } from "../transcript/mask.js";

/** Tools that replace a whole file, whatever was in it. */
const WRITES_WHOLE = /^(?:write|create)(?:_?file)?$/i;
const MOST_NOTES = 50;

/** Watches for state from before a compaction that the agent writes over after it, without having looked. */
export function createOverwriteWatch() {
  const notes: Note[] = [];
  const edited = new Set<string>();
  /** The name of each file that has not been looked at since the compaction, by its path. */
  let unseen = new Map<string, string>();
  let todos: readonly Todo[] = [];
  let inherited: readonly Todo[] = [];
  const writes = new Map<string, Note>();

  function onCall(event: CallEvent): void {
    const { action } = event;
    if (action.kind === "edit") {
      for (const path of action.paths) {
        if (unseen.has(path) && WRITES_WHOLE.test(event.tool))
          writes.set(event.id, {
            ref: event.ref,
            text: `${mask(path)} was edited before the compaction, and replaced whole after it without being read`,
          });
        edited.add(path);
      }
    } else if (unseen.size > 0) {
      const text = eventText(event);
      for (const [path, name] of unseen) if (text.includes(name)) unseen.delete(path);
    }
  }

  function onTodos({ ref, items }: TodosEvent): void {
    const lists = items.map(({ text }) => new Set(topicWords(text)));
    for (const { text } of inherited)
      if (!lists.some((words) => coverage(topicWords(text), words) >= 0.5))
        notes.push({
          ref,
          text: `the first to-do list after the compaction drops an open item: ${clip(oneLine(mask(text)), 160)}`,
        });
    [todos, inherited] = [items, []];
  }

  return {
    add(event: Event): void {
      if (notes.length >= MOST_NOTES) return;
      if (event.kind === "compaction") {
        unseen = new Map(Array.from(edited, (path) => [path, baseName(path)]));
        inherited = todos.filter(({ status }) => status === "pending");
      } else if (event.kind === "call") onCall(event);
      else if (event.kind === "todos") onTodos(event);
      // After a new request, a to-do list that drops old items is expected.
      else if (event.kind === "message" && event.author === "human") inherited = [];
      else if (event.kind === "result" && event.outcome === "ok") {
        const write = writes.get(event.call);
        if (write) notes.push(write);
        writes.delete(event.call);
      }
    },
    notes: (): readonly Note[] => notes,
  };
}
