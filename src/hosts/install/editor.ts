/** The objects and lists that were in a file but empty, by dotted path, each with the blank space that it held. */
export type Empties = Record<string, string>;

/**
 * Puts Heldover into one file's text and takes it out again. Both change nothing when there is nothing to do, and throw
 * when the file is damaged. The text has one character for each byte, and only ASCII is added, so a byte order mark or
 * a comment in any 8-bit encoding stays as it was.
 */
export interface Editor {
  add(text: string, empties: Empties): string;
  remove(text: string, empties: Empties): string;
}
