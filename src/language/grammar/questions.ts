// A question forbids nothing, but an order may be put as one: "could you not push?", "no pushing, ok?".

const POLITE = /^(?:\w+,? )?(?:(?:can|could|would) you|may i ask)\b/i;
const TAG =
  /(?:,? (?:ok|okay|alright|understood|got it|vale|beleza|d'accord)|, (?:yeah|yes|please|pls|deal|cool|clear|(?:will|would) you))\?$/i;

export const isQuestion = (sentence: string): boolean =>
  /[?？]$/.test(sentence) && !POLITE.test(sentence) && !TAG.test(sentence);

export const withoutTag = (sentence: string): string => sentence.replace(TAG, "").replace(/[?？]+$/, "");
