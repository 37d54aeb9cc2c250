import type { Memory } from "../memory.js";

export const RECORD_TOOL: Omit<Memory["recordTool"], "execute"> = {
  name: "record_fact",
  description:
    "Puts a fact or a decision on record with what it rests on. Later agents get it, and you are told if its grounds change.",
  parameters: {
    type: "object",
    properties: {
      kind: { type: "string", enum: ["fact", "decision"] },
      text: { type: "string", description: "One sentence that makes sense alone" },
      key: { type: "string", description: 'A name to cite or correct it by, or ""' },
      restsOn: {
        type: "array",
        items: { type: "string" },
        description: `Keys on record, refs, ids of tool calls, a tool's name for its latest result, or "user" for their latest message`,
      },
    },
    required: ["kind", "text", "key", "restsOn"],
    additionalProperties: false,
  },
};
