import { MockLanguageModelV3 } from "ai/test";
import { nextMove } from "./desk.mjs";

export const scriptedModel = new MockLanguageModelV3({
  async doGenerate() {
    const { text, id, name, input } = nextMove();
    return {
      content: [
        text
          ? { type: "text", text }
          : { type: "tool-call", toolCallId: id, toolName: name, input: JSON.stringify(input) },
      ],
      finishReason: { unified: text ? "stop" : "tool-calls" },
      usage: { inputTokens: {}, outputTokens: {} },
      warnings: [],
    };
  },
});
