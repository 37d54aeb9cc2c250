import { isFileName, namesIn } from "../record/work/names.js";
import { clip } from "../text/cut.js";
import { plural } from "../text/markdown.js";
import { anyOf, plain, topicWords } from "../text/words.js";
import { mask } from "../transcript/mask.js";
import { type Line, outline } from "./outline.js";

export interface NotePoint {
  readonly point: "start" | "verified" | "files" | "human";
  readonly passed: boolean;
  /** What the note has, or lacks. */
  readonly found: string;
  /** With a failure: what to write. */
  readonly add?: string;
}

export interface NoteCheck {
  readonly passed: boolean;
  readonly points: readonly NotePoint[];
}

/** Where a note's paths are looked for. */
export interface Disk {
  /** Whether there is something at `path`, which may be relative. */
  readonly has: (path: string) => boolean;
  /** The caller has said where paths start, whatever the note says. */
  readonly rooted?: boolean;
}

/** What headings and labels call each part of a note, and how a sentence says the same without one. */
const PARTS = {
  next: {
    title:
      anyOf(`next(?!\\.js)|first (?:action|step|thing)|start (?:here|with|by)|resume|pick(?:ing)? up|to ?-?dos?|remaining|pending|left to do|
      open (?:tasks?|items?|work)|action items?|what'?s left|in progress`),
    sentence: anyOf(
      "(?:next|first) (?:step|action|thing|up)|^next,|start (?:by|with)|begin (?:by|with)|pick up (?:at|from|with)|resume (?:at|from|by|with)",
    ),
  },
  unverified: {
    title: anyOf(
      "un(?:verified|tested|confirmed|checked)|not (?:yet )?(?:been )?(?:verified|tested|confirmed|checked|run)|assum\\w+|to (?:verify|confirm)|needs? (?:verif|test|check)\\w*",
    ),
    sentence: anyOf(
      "un(?:verified|tested|confirmed)|(?:not|never|\\w+n't) (?:yet |been )*(?:verified|tested|confirmed|checked|run)|nothing (?:else )?is unverified",
    ),
  },
  files: {
    title: anyOf(
      "read (?:first|these|before)|(?:must|to)[- ]read|reading|(?:key|relevant|important|critical|main) files|files to|^files?$|^read$|where to look|references?|start here",
    ),
    sentence: anyOf(
      "^(?:first,? |please )?(?:read|open|see|look at)|(?:start|begin) (?:by|with) reading|read\\b.{1,120}\\bfirst",
    ),
  },
  human: {
    title:
      anyOf(`^(?:the )?(?:human|user|owner|reviewer)s?(?:'s)?$|(?:human|user|owner|reviewer|manual)s?(?:'s)? (?:changes|edits|input|requests|messages|said|changed)|
      (?:by|from) (?:the |a )?(?:human|user|owner|reviewer)s?|corrections?|feedback|interventions?|rules|constraints|decisions|preferences|also said`),
    sentence:
      anyOf(`(?:user|human|owner|reviewer|maintainer)s? (?:\\w+ )?(?:said|asked|wants?|changed|edited|corrected|rejected|reverted|decided|approved|chose|stopped|told)|
      by hand|no (?:human|manual|user) (?:changes|edits|corrections|interventions?)`),
  },
};

/** The next worker would have to ask what these mean. */
const VAGUE =
  anyOf(`tbd|tba|to be (?:decided|determined)|as (?:discussed|before|needed|appropriate|above)|where (?:we|i) left off|the rest|the remaining|
  somehow|figure out what|not sure|whatever|and so on|^(?:continue|keep going|carry on|finish|wrap up|proceed|clean up|polish)`);
/** Such a step can be started when the note quotes what it points at. */
const POINTS_BACK = anyOf("the (?:latest|last|open|approved) (?:request|plan)|what the user agreed to");
const STOPPED_BY_USER = anyOf("the user (?:interrupted|rejected|stopped)");
const NOTHING = anyOf(
  "^(?:none|nothing|n/a|no (?:files|further|more|open))|nothing (?:is )?(?:left|open|pending|to do)|wait for the user",
);
/** A step with no file, command or name in it needs this many topic words to be one that can be started. */
const SPECIFIC_WORDS = 4;
/** Heldover leaves out a section that would be empty, so in its handoffs an absent one says "none". */
const OWN_FORMAT = /^<!-- heldover \d+\b/im;
/** Its lines for files that the agent had open. The rest of that section is names that came up, some yet to be created. */
const OWN_FILE = /^(.{1,1000}?): (?:edited|read)\b(?!.*no longer on disk)/;
const OWN_DIRECTORY = /^(?:Notes on earlier work in|Under) (.{1,1000}?)(?: \(git: |, \S+ tokens long|\. Quoted|$)/;
const LINK = /\]\(([^\s()#]{1,300})[^\s()]{0,100}\)/g;
const PATH = /[^\s`"'()<>,;:*|]+/g;

type Part = keyof typeof PARTS;

const titled = (line: Line, part: Part): boolean =>
  [...line.under, line.label ?? ""].some((title) => PARTS[part].title.test(plain(title)));

function linesOn(lines: readonly Line[], part: Part): Line[] {
  const body = lines.filter((line) => line.kind !== "heading");
  const headed = body.filter((line) => titled(line, part));
  if (headed.length > 0) return headed;
  return body.filter(
    ({ kind, text }) => kind !== "quote" && kind !== "code" && PARTS[part].sentence.test(plain(text.slice(0, 2000))),
  );
}

const said = ({ text, label }: Line): string => (label ? text.replace(/^[^:：]*[:：][*_\s]*/, "") : text);
const shown = (line: Line): string => `"${clip(mask(said(line)), 100)}"`;
const pass = (point: NotePoint["point"], found: string): NotePoint => ({ point, passed: true, found });
const fail = (point: NotePoint["point"], found: string, add: string): NotePoint => ({
  point,
  passed: false,
  found,
  add,
});

function start(lines: readonly Line[]): NotePoint {
  const add =
    'Under "Next", give the first action with its file or command: "Add the case to test/refunds.test.ts, then run `npm test`."';
  const steps = linesOn(lines, "next").filter(({ text }) => !/^\[x\]/i.test(text));
  // "Next" says more about the first action than a list of all that remains does.
  const first = steps.find((line) => /next|first/i.test(line.label ?? line.under.at(-1) ?? "")) ?? steps[0];
  if (!first) return fail("start", "It does not say what to do next.", add);
  const follower = steps[steps.indexOf(first) + 1];
  const follows = follower?.kind === "code" || follower?.kind === "quote" ? follower : undefined;
  const step = said(first).slice(0, 2000);
  const words = plain(step.replace(/`[^`]*`|"[^"]*"/g, "it"));
  if (NOTHING.test(words)) return pass("start", `Nothing is left to start: ${shown(first)}`);
  const asks = /^ask\b/.test(words);
  if (asks && lines.some(({ kind, text }) => kind !== "quote" && STOPPED_BY_USER.test(plain(text))))
    return pass("start", `The user stopped the work, so the next move is theirs: ${shown(first)}`);
  if (asks || /[?？]$/.test(words))
    return fail("start", `The first action is a question: ${shown(first)}`, `Settle it, or say who decides. ${add}`);
  const pointsAtQuote =
    POINTS_BACK.test(words) && lines.some((line) => line.kind === "quote" || /^plan\b/i.test(line.text));
  const concrete =
    first.kind === "code" ||
    pointsAtQuote ||
    follows ||
    /`.+`|\[[a-z]?\d+(?:\.\d+)?\]/.test(step) ||
    namesIn(step).length > 0;
  return concrete || (!VAGUE.test(words) && topicWords(step).length >= SPECIFIC_WORDS)
    ? pass("start", `It starts with: ${shown(first)}`)
    : fail("start", `The first action names no file, command or result: ${shown(first)}`, add);
}

function verified(lines: readonly Line[], own: boolean): NotePoint {
  const open = linesOn(lines, "unverified");
  if (open[0]) return pass("verified", `What is unverified stands apart: ${shown(open[0])}`);
  if (own) return pass("verified", "Nothing is listed as unverified.");
  return fail(
    "verified",
    "It does not tell what was seen to work from what is only believed.",
    'Add "Unverified", with each change or claim that no test or tool has confirmed, or "none".',
  );
}

function pathsIn({ text }: Line): string[] {
  const line = text.slice(0, 2000);
  const linked = Array.from(line.matchAll(LINK), (match) => match[1] as string);
  const rest = line.replace(/\[[^[\]]{0,300}\]\([^\s()]*\)|\w{2,10}:\/\/\S+/g, " ");
  const spaced = Array.from(rest.matchAll(/`([^`\s/]*\/[^`]+)`/g), (match) => match[1] as string).filter(isFileName);
  const words = spaced.reduce((left, path) => left.replace(path, " "), rest).match(PATH) ?? [];
  const paths = words
    .map((word) => word.replace(/#.*|[.!?]{1,3}$/g, ""))
    .filter(
      (word) =>
        (isFileName(word) && !/^[A-Z][a-z]+\.js$/.test(word)) || /\w\/$|^\.{0,2}\/\w|^(?:Make|Docker)file$/.test(word),
    );
  return [...linked.filter((target) => !/^\w{2,10}:/.test(target)), ...spaced, ...paths];
}

/** Those of a handoff's `paths` that are gone. Undefined when the work was done on another machine. */
function missingFromOwn(paths: readonly string[], lines: readonly Line[], { has, rooted }: Disk): string[] | undefined {
  const named = rooted
    ? []
    : lines.flatMap(({ text, kind }) => (kind === "prose" && OWN_DIRECTORY.exec(text)?.[1]) || []);
  const roots = named.filter(has);
  const missing = paths.filter((path) => !has(path) && !roots.some((root) => has(`${root}/${path}`)));
  return rooted || roots.length > 0 || missing.length < paths.length ? missing : undefined;
}

function files(lines: readonly Line[], own: boolean, disk: Disk): NotePoint {
  const listed = linesOn(lines, "files").filter((line) => !own || titled(line, "files"));
  const paths = [...new Set(listed.flatMap(own ? ({ text }) => OWN_FILE.exec(text)?.[1] ?? [] : pathsIn))];
  if (paths.length === 0) {
    if (own || listed.some((line) => NOTHING.test(plain(said(line)))))
      return pass("files", "No file needs reading first.");
    return fail(
      "files",
      "It names no file to read first.",
      'Add "Read first", with each file\'s path and why it matters, or "none".',
    );
  }
  const missing = own ? missingFromOwn(paths, lines, disk) : paths.filter((path) => !disk.has(path));
  const named = `${plural(paths.length, "file")} to read first`;
  if (!missing)
    return pass("files", `It names ${named}, in a directory that is not here. Give --root to look for them.`);
  if (missing.length > 0)
    return fail(
      "files",
      `Of ${named}, these do not exist: ${clip(mask(missing.join(", ")), 400)}`,
      "Give each path from the project's root, or take it off the list.",
    );
  return pass("files", `It names ${named}, and each exists.`);
}

function human(lines: readonly Line[], own: boolean): NotePoint {
  const [first] = linesOn(lines, "human");
  if (first) return pass("human", `What people changed is recorded: ${shown(first)}`);
  if (own) return pass("human", "No correction or decision is listed.");
  return fail(
    "human",
    "It does not record what a person corrected, decided or edited.",
    'Add "Human changes", with each correction in the person\'s own words and what it changed, or "none".',
  );
}

/** Whether the next worker could start from `note`, a Markdown handoff in English. */
export function checkNote(note: string, disk: Disk): NoteCheck {
  // A note's title names its subject, and "Next.js upgrade" must not make all of it the next step.
  const titledOnce = /^\s*# /.test(note) && note.match(/^# /gm)?.length === 1;
  const lines = outline(titledOnce ? note.replace(/^\s*# .*/, "") : note);
  const own = OWN_FORMAT.test(note);
  const points = [start(lines), verified(lines, own), files(lines, own, disk), human(lines, own)];
  return { passed: points.every(({ passed }) => passed), points };
}
