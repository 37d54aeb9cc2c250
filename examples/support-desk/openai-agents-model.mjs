import { Usage } from "@openai/agents";
import { assistantMessage, functionCall } from "@openai/agents/testing";
import { nextMove } from "./desk.mjs";

export const scriptedModel = {
  async getResponse() {
    const { text, id, name, input } = nextMove();
    return { usage: new Usage(), output: [text ? assistantMessage(text) : functionCall(name, input, { callId: id })] };
  },
};
