import { expect, test } from "vitest";
import { isTemporary, liftedBy } from "./lift.js";

const lifts = (later, text) => liftedBy(later)({ text, temporary: isTemporary(text) });

test.each([
  ["don't push yet", "ship it"],
  ["don't commit anything for now", "ok commit that"],
  ["don't touch the generated client", "you can touch the generated client now"],
  ["no new packages please", "forget what I said about new packages"],
  ["Never run `touch forbidden.txt`.", "You can run `touch forbidden.txt` now."],
  ["use yarn, not npm", "actually use npm"],
  ["the timeout must stay under 30 seconds", "actually the timeout must stay under 45 seconds"],
  ["never push to main", "push this to main"],
  ["don't change any code yet", "yes let's do that"],
  ["never use sudo", "run it with sudo"],
  ["don't push yet", "push the queue fix"],
  ["don't commit yet", "commit the changes to the list"],
  ["don't release the lock yet", "release the lock"],
])("%s is lifted by: %s", (text, later) => expect(lifts(later, text)).toBe(true));

test.each([
  ["never push to main", "push it"],
  ["never push to main", "you can push to main-menu-fix"],
  ["never push to main", "why did you push to main?"],
  ["don't push yet", "don't push"],
  ["don't push yet", "push the item onto the array"],
  ["don't commit yet", "commit the transaction after the insert"],
  ["don't merge for now", "merge the two lists"],
  ["don't change any code yet", "make a plan first"],
  ["don't push yet", "add a test for the parser"],
  ["don't push yet", "we can push once the review is in"],
  ["don't touch the generated client", "you can read the generated client"],
  ["Never email a customer before 9am.", "Email the customer."],
  ["Never refund over 250 EUR", "Refund order A-7"],
  ["don't commit unless I ask", "commit this"],
  ["use yarn, not npm", "npm is failing again"],
  ["Never touch api/v1/ handlers", "Never touch api/v2/ handlers"],
  ["Never bind to port 80 here", "Never bind to port 443 here"],
])("%s stands after: %s", (text, later) => expect(lifts(later, text)).toBe(false));
