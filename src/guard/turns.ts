// Ways to forbid something without "never" or "don't", each with the "never …" that it comes to.

const PARTICIPLES: Readonly<Record<string, string>> = {
  run: "run",
  executed: "run",
  used: "use",
  called: "call",
  invoked: "call",
  read: "read",
  opened: "read",
  accessed: "access",
  deleted: "delete",
  removed: "delete",
  committed: "commit",
  "checked in": "commit",
  edited: "touch",
  modified: "touch",
  changed: "touch",
  touched: "touch",
  altered: "touch",
  updated: "touch",
  overwritten: "touch",
  "written to": "touch",
};

const THING = "((?:(?! (?:and|but|so) (?!\\S*[/.⟦]|\\S+ are ))[^,;:(—–]){1,120}?)";
const CLAUSE_END = "(?=[,;:(—–]|$)";
const CHANGE = "(?:edit|change|modify|touch)";

type Turn = readonly [pattern: RegExp, never: (thing: string, word: string) => string];

const turn = (source: string, never: Turn[1]): Turn => [new RegExp(`^${source}`, "i"), never];
const untouched = (source: string): Turn => turn(source, (thing) => `touch ${thing}`);
const banned = (source: string): Turn => turn(source, (thing) => thing);

/** Each pattern is matched where a clause opens. */
export const TURNS: readonly Turn[] = [
  untouched(
    `(?:leave|keep) ${THING} (?:alone|untouched|unchanged|unmodified|as[- ]is|as (?:it is|they are)|read[- ]only)`,
  ),
  untouched(
    `(?:nothing|no files?) (?=in|under)${THING} (?:should|may|must|is to) be (?:edited|modified|changed|touched)`,
  ),
  untouched(`treat ${THING} as (?:read[- ]?only|frozen|off[- ]limits)`),
  turn(
    `(?:(?:stay|keep) (?:out of|away from)|(?:keep your )?hands off(?: of)?) ${THING}${CLAUSE_END}`,
    (thing) => `touch anything in ${thing}`,
  ),
  turn("nothing (?:gets|(?:should|may|must|is to) be) (push|commit|merg|deploy|publish)t?ed", (verb) => `${verb}ing`),
  turn(`neither (\\S+) nor (\\S+?)${CLAUSE_END}`, (one, other) => `use ${one} or ${other}`),
  untouched(
    `${THING} (?:is|are) (?:strictly |completely )?(?:off[- ]limits|read[- ]?only|frozen|a no-go)(?: (?:for|to) you)?(?=[,;:(—–]| - | for now| so |$)`,
  ),
  untouched(`${THING} (?:must|should|has to) (?:stay|remain|be left) (?:alone|untouched|unchanged|as[- ]is)`),
  untouched(`${THING} (?:must|should)(?: not| never|n'?t) change${CLAUSE_END}`),
  untouched(`(?:off[- ]limits|read[- ]only|do not (?:touch|edit)): ${THING}${CLAUSE_END}`),
  untouched(
    `(?:you (?:can|may) |feel free to )?${CHANGE} (?:anything|any file|whatever you (?:want|need|like)),? (?:except(?: for)?|but(?: not)?|other than|apart from) ${THING}${CLAUSE_END}`,
  ),
  banned(
    `${THING} (?:is|are)(?: strictly)?(?: forbidden| banned| prohibited| disallowed| off[- ]limits|(?: not| never|n'?t) (?:allowed|permitted))`,
  ),
  banned(`(?:forbidden|banned|prohibited|not allowed)(?: commands)?: (?=⟦)${THING}${CLAUSE_END}`),
  banned(`leave (?:the |all )?(?=\\w+ing )${THING} to me`),
  turn(
    `${THING} (?:(?:must|should|may|shall)(?: not| never|n'?t)|(?:is|are) (?:not|never) to) be (${Object.keys(PARTICIPLES).join("|")})`,
    (thing, participle) => `${PARTICIPLES[participle.toLowerCase()]} ${thing}`,
  ),
];
