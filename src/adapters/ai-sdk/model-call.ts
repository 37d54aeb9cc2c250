// A step's callback is not told of `providerOptions`, the system prompt's markers or the tools as they are sent. The
// model is, so that is where a request gets its last touches.
import { type Fields, isFields } from "../../transcript/json.js";

/** What versions 6 and 7 both give a model. */
export interface Call {
  readonly prompt: readonly (Fields & { readonly role: string })[];
  readonly tools?: readonly Fields[] | undefined;
  readonly toolChoice?: unknown;
  readonly providerOptions?: Fields;
}

/** The same model, with each call changed first. `change` is also given the provider's and the model's name. */
export function beforeEachCall(model: unknown, change: (call: Call, name: string) => Call): unknown {
  if (!isFields(model)) return model;
  const name = `${model.provider} ${model.modelId}`;
  return new Proxy(model, {
    get(target, key) {
      const value = Reflect.get(target, key);
      if (typeof value !== "function" || key === "constructor") return value;
      const makesCall = key === "doGenerate" || key === "doStream";
      return makesCall ? (call: Call) => value.call(target, change(call, name)) : value.bind(target);
    },
  });
}
