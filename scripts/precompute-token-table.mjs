import { readFileSync } from "node:fs";
import { tsImport } from "tsx/esm/api";

const credit = `Holds OpenAI's o200k_base vocabulary (github.com/openai/tiktoken, MIT, Copyright (c) 2022 OpenAI, Shantanu Jain),
taken from gpt-tokenizer.\n\n${readFileSync("node_modules/gpt-tokenizer/LICENSE", "utf8")}`;

/** A bundler plugin that runs `o200k-table.ts` during the build, and ships its value in its place. */
export const precomputeTokenTable = {
  name: "precompute-token-table",
  async load(id) {
    if (!id.endsWith("o200k-table.ts")) return null;
    const table = await tsImport("../src/handoff/o200k-table.ts", import.meta.url);
    return `/*! ${credit}*/\nexport default "${table.default}";`;
  },
};
