/** The files in which a project gives its agents their standing instructions. */
export const INSTRUCTION_FILES: readonly string[] = ["AGENTS.md", "CLAUDE.md", "GEMINI.md"];
