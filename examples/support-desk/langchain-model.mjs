import { BaseChatModel } from "@langchain/core/language_models/chat_models";
import { AIMessage } from "langchain";
import { nextMove } from "./desk.mjs";

class ScriptedModel extends BaseChatModel {
  _llmType() {
    return "scripted";
  }

  bindTools() {
    return this;
  }

  async _generate() {
    const { text = "", id, name, input } = nextMove();
    const message = new AIMessage({ content: text, tool_calls: text ? [] : [{ id, name, args: input }] });
    return { generations: [{ text, message }] };
  }
}

export const scriptedModel = new ScriptedModel({});
