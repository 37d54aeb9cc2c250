// The build runs this module and ships its value in its place, so the package does not depend on gpt-tokenizer.
import tokens from "gpt-tokenizer/bpeRanks/o200k_base";
import { packRanks } from "./token-ranks.js";

/** OpenAI's o200k_base vocabulary, as gpt-tokenizer distributes it (both MIT), packed and in base64. */
export default packRanks(tokens.map((token) => Buffer.from(token))).toString("base64");
