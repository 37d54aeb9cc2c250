const TITLES = new Map([["claude-code", "Claude Code"]]);

/** A format's name as people write it: "Claude Code" for `claude-code`. */
export function formatTitle(format: string): string {
  return TITLES.get(format) ?? format;
}
