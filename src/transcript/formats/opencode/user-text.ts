/** `opencode run` passes on a prompt that has spaces in the quotes that a shell would need. */
export function typedWords(text: string): string {
  const whole = text.trim();
  const body = whole.startsWith('"') && whole.endsWith('"') ? whole.slice(1, -1) : "";
  return body.includes(" ") && !/(?:^|[^\\])"/.test(body) ? body.replaceAll('\\"', '"') : text;
}
