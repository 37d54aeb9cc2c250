import { getNodeValue, type Node } from "jsonc-parser";
import { isHookCommand, MCP_SERVER } from "../hook-command.js";
import type { Setting } from "../host.js";
import type { Editor, Empties } from "./editor.js";
import { append, inside, lineEnding, member, remove, splice, treeOf } from "./json-text.js";

type Path = readonly string[];

const SERVER: Path = ["mcpServers", "heldover"];

const nodeAt = (text: string, path: Path): Node | undefined => path.reduce(member, treeOf(text));
const same = (a: unknown, b: unknown): boolean => JSON.stringify(a) === JSON.stringify(b);

/** Heldover's handlers, each with its event. A group can also hold the user's own. */
function ownHandlers(text: string): { event: string; node: Node }[] {
  const hooks = nodeAt(text, ["hooks"]);
  const events = hooks?.type === "object" ? (hooks.children ?? []) : [];
  return events.flatMap(({ children: [key, groups] = [] }) =>
    (groups?.children ?? [])
      .flatMap((group) => member(group, "hooks")?.children ?? [])
      .filter((node) => isHookCommand(member(node, "command")?.value))
      .map((node) => ({ event: key?.value as string, node })),
  );
}

/** Puts a value at a path, or at the end of the list there, making the objects on the way. */
function put(text: string, path: Path, value: unknown, as: "item" | "member", empties: Empties): string {
  const depth = path.findIndex((_, i) => !nodeAt(text, path.slice(0, i + 1)));
  const [key, ...below] = depth < 0 ? [] : path.slice(depth);
  const found = depth < 0 ? path : path.slice(0, depth);
  const container = nodeAt(text, found);
  const wanted = key === undefined ? "array" : "object";
  if (container?.type !== wanted) throw new Error(`${found.join(".") || "its content"} should be an ${wanted}`);
  if (container.children?.length === 0) empties[found.join(".")] ??= /^\s*$/.exec(inside(text, container))?.[0] ?? "";
  if (key === undefined) return append(text, container, value);
  const nested = below.reduceRight((inner, name) => ({ [name]: inner }), as === "item" ? [value] : value);
  return append(text, container, nested, key);
}

/** Removes the containers on a path that are now empty, unless they were there before. */
function prune(text: string, path: Path, empties: Empties): string {
  const node = nodeAt(text, path);
  if (!node || !/^\s*$/.test(inside(text, node))) return text;
  const before = empties[path.join(".")];
  const end = node.offset + node.length;
  if (before !== undefined) return splice(text, node.offset + 1, end - 1, before);
  if (path.length > 0) return prune(remove(text, node), path.slice(0, -1), empties);
  return text.slice(0, node.offset) + text.slice(end).replace(/^\r?\n/, "");
}

function withoutHooks(text: string, empties: Empties): string {
  const [own] = ownHandlers(text);
  if (!own) return text;
  const handlers = own.node.parent;
  const group = handlers?.children?.length === 1 ? handlers.parent?.parent : undefined;
  return withoutHooks(prune(remove(text, group ?? own.node), ["hooks", own.event], empties), empties);
}

export function jsonEditor({ hooks = [], mcp }: Setting & { kind: "json" }): Editor {
  const hasHooks = (text: string): boolean =>
    same(
      ownHandlers(text)
        .map(({ event, node }) => JSON.stringify([event, getNodeValue(node)]))
        .sort(),
      hooks.map(({ event, handler }) => JSON.stringify([event, handler])).sort(),
    );
  return {
    add(original, empties) {
      let text = hasHooks(original) ? original : withoutHooks(original, empties);
      const blank = treeOf(text) === undefined;
      if (blank) text += `${/\/\/[^\n]*$/.test(text) ? lineEnding(text) : ""}{}${lineEnding(text)}`;
      if (!hasHooks(text))
        for (const { event, handler } of hooks)
          text = put(text, ["hooks", event], { hooks: [handler] }, "item", empties);
      // A server of this name that is there already may have the user's own variables, and stays as it is.
      if (mcp && !nodeAt(text, SERVER)) text = put(text, SERVER, MCP_SERVER, "member", empties);
      if (blank) delete empties[""];
      return text;
    },
    remove(original, empties) {
      const text = withoutHooks(original, empties);
      const server = mcp ? nodeAt(text, SERVER) : undefined;
      if (!server || !same(getNodeValue(server).args, MCP_SERVER.args)) return text;
      return prune(remove(text, server), SERVER.slice(0, -1), empties);
    },
  };
}
