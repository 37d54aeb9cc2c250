/** The coding agents that can give model help. A project's settings choose among these, and can name no other program. */
export const HELPERS = ["claude", "codex", "gemini"] as const;

export type HelperName = (typeof HELPERS)[number];
