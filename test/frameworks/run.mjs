// node run.mjs FRAMEWORK SETTINGS: runs the script's prompts through one framework.
import { register } from "node:module";

const framework = process.argv[2];
if (framework === "ai-sdk-6") {
  const hook = String.raw`export const resolve = (name, context, next) => next(name.replace(/^ai(?=$|\/)/, "ai-v6"), context);`;
  register(`data:text/javascript,${encodeURIComponent(hook)}`);
}
const { ask } = await import(`./${framework.replace(/-\d$/, "")}.mjs`);
for (const prompt of JSON.parse(process.argv[3]).prompts) await ask(prompt);
await (await import("./script.mjs")).ledger.close();
