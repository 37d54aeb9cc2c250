// What one check does about one call, once the user's permissions are counted.
import { isFreeze, type Target } from "../language/grammar/target.js";
import { command, fits } from "../shell/command-pattern.js";
import { isHardToUndo } from "../shell/hard-to-undo.js";
import type { Agreed, Check, SinceEdit } from "./check.js";
import { commandText, type Match, matchesOf, projectPath, type Reach, reachOf } from "./match.js";
import { isStep, stateOf } from "./required-steps.js";

export interface CheckOutcome {
  readonly action: Check["action"];
  readonly matched: string;
  /** Under a rule of order: what is missing, for the agent to read. */
  readonly missing?: string | undefined;
}

const HAS_MESSAGE = [command("git", "commit|tag|merge|stash"), command("gh", "pr|issue|release create|edit|comment")];
const RESTORES = /^git (?:checkout(?: HEAD)? -- |restore (?!.*(?:-s|--source)\b))/;
const STRONGEST_FIRST = ["deny", "ask", "remind"] as const;

/**
 * A key that is equal for two attempts at the same thing, which may differ in a commit's message or in where the output
 * goes.
 */
function identity({ run, path }: Match, { call }: Reach): string {
  const [form] = run?.forms ?? [];
  const hasMessage = form && HAS_MESSAGE.some((pattern) => fits(pattern, form));
  const words = form?.words.filter(({ afterFlag }) => !(afterFlag && hasMessage)).map(({ text }) => text);
  return JSON.stringify(form ? [form.program, words] : (path ?? call.input));
}

/** Whether all that the call does to a path is to put it back as it was committed. */
function onlyRestores({ runs, place }: Reach, path: string | undefined): boolean {
  const writers = runs.filter((run) => run.command.writes.some((one) => projectPath(one, place) === path));
  return writers.length > 0 && writers.every((run) => RESTORES.test(commandText(run.command)));
}

/** What the check does about a match when the user has permitted nothing. */
function unpermitted({ action, target, fixed, asksIfGrave }: Check, match: Match, reach: Reach): Check["action"] {
  if (target.kind === "path" && target.access === "create" && !reach.place.exists) return "remind";
  // This may well be how the agent undoes its own breach.
  if (action === "deny" && !fixed && onlyRestores(reach, match.path)) return "ask";
  const isGrave = match.run?.forms.some(isHardToUndo) ?? reach.paths.remove.includes(match.path ?? "");
  return asksIfGrave && isGrave ? "ask" : action;
}

/** Permission to push is none to force it: a flag that makes a git command hard to undo has to be named. */
const goesBeyond = ({ run }: Match, permitted: Target): boolean =>
  permitted.kind === "command" &&
  permitted.pattern.flags.length === 0 &&
  (run?.forms ?? []).some(
    (form) => form.program === "git" && isHardToUndo(form) && !isHardToUndo({ ...form, flags: [] }),
  );

function actionFor(check: Check, match: Match, reach: Reach, agreed: readonly Agreed[]): Check["action"] | undefined {
  const includes = (target: Target): boolean =>
    matchesOf(target, reach).some(({ run, path, above }) => run === match.run && path === match.path && !above);
  const action = unpermitted(check, match, reach);
  if (check.silent && action === "remind") return undefined;
  if (check.fixed && action === "deny") return action;

  const yes = agreed.find(({ call }) => {
    const earlier = reachOf(call, reach.place);
    // Whoever lets the agent start on one file does not want to be asked about each of the others.
    // And a yes under a ban that was only guessed at most likely shows that the guess was wrong.
    const isAll = (isFreeze(check.target) && check.doubted !== undefined) || (check.guessed && check.tentative);
    return matchesOf(check.target, earlier).some((one) => isAll || identity(one, earlier) === identity(match, reach));
  });
  const permits = (target: Target): boolean =>
    includes(target) && (check.needs !== undefined || !goesBeyond(match, target));
  if (check.waived?.some(permits) || (yes && (yes.sure || action !== "deny"))) return undefined;
  return action === "deny" && (yes || check.doubted?.some(includes)) ? "ask" : action;
}

/**
 * For a rule such as "test before you commit": says that the step has not passed, unless it has, or this command line
 * runs it first.
 */
function missingFor(
  { needs }: Check,
  { run }: Match,
  { runs }: Reach,
  sinceEdit: SinceEdit | undefined,
): string | undefined {
  if (!needs || !sinceEdit || runs.slice(0, run && runs.indexOf(run)).some(({ command }) => isStep(needs, command)))
    return undefined;
  const state = stateOf(needs, sinceEdit);
  return state === "passed"
    ? undefined
    : `Since the last edit, ${needs.label} ${state === "failed" ? "failed" : "did not run"}.`;
}

/** The strongest thing that the check does about any part of the call. */
export function actionOn(
  check: Check,
  reach: Reach,
  agreed: readonly Agreed[],
  sinceEdit?: SinceEdit,
): CheckOutcome | undefined {
  const matches = matchesOf(check.target, reach);
  const missing = matches[0] && missingFor(check, matches[0], reach, sinceEdit);
  if (matches.length === 0 || (check.needs && !missing)) return undefined;
  const actions = matches.map((match) => actionFor(check, match, reach, agreed));
  const action = STRONGEST_FIRST.find((one) => actions.includes(one));
  const isUnknown = check.needs?.ifFails && sinceEdit && stateOf(check.needs, sinceEdit) === "not run";
  return (
    action && {
      action: action === "deny" && isUnknown ? "ask" : action,
      matched: matches[actions.indexOf(action)]?.text ?? "",
      missing,
    }
  );
}
