import { HeldoverError } from "../../error.js";
import type { Session } from "../../ledger/archive/archive.js";
import type { Ledger } from "../../ledger/ledger.js";
import { findProject } from "../../ledger/project.js";
import { shortSession } from "../../transcript/ref.js";
import { readFolded } from "../fold/branch-fold.js";
import { branchRecord } from "../handoff/branch-record.js";
import { hasTask, isUnfinished, quotedGoal } from "./choose-work.js";
import { branchOfSession } from "./find-session.js";

/** How many of the newest branches are looked into for unfinished work. */
const RECENT_BRANCHES = 3;

/** The newest session of each branch, newest first. Those that ran in the worktree at `root` come before the others. */
export async function newestSessions(ledger: Ledger, root: string | undefined): Promise<Session[]> {
  const sessions = await ledger.archive.sessions();
  const directories = [...new Set(sessions.flatMap(({ cwd }) => cwd ?? []))];
  const here = new Set(root === undefined ? [] : directories.filter((cwd) => findProject(cwd).root === root));
  const isHere = ({ cwd }: Session): number => Number(here.has(cwd ?? ""));
  const seen = new Set<string>();
  return sessions.sort((a, b) => isHere(b) - isHere(a)).filter(({ branch }) => !seen.has(branch) && seen.add(branch));
}

/** The branch that a session's name or a branch's id stands for. With no name, the latest. */
export async function findBranch(ledger: Ledger, name: string | undefined, root?: string): Promise<string | undefined> {
  if (name === undefined) return (await newestSessions(ledger, root))[0]?.branch;
  // A session's first branch has the session's own id, so the whole id names that branch even after a fork.
  const [committed, archived] = await Promise.all([
    ledger.branches({ ids: [name] }),
    ledger.archive.sessions({ branch: name }),
  ]);
  const branch = committed.length + archived.length > 0 ? name : await branchOfSession(ledger, name);
  if (branch !== undefined) return branch;
  throw new HeldoverError(
    "no-such-branch",
    `The ledger has no branch or session named ${name}. \`heldover archive list\` shows them.`,
  );
}

/** One line for the person, on the newest work that was left undone on another branch. */
export async function unfinishedWork(
  ledger: Ledger,
  { except, root }: { readonly except?: string | undefined; readonly root?: string | undefined } = {},
): Promise<string | undefined> {
  const sessions = (await newestSessions(ledger, root)).filter(({ branch }) => branch !== except);
  for (const { id, branch, time } of sessions.slice(0, RECENT_BRANCHES)) {
    const { resume } = await branchRecord(ledger, branch);
    // `hasTask` gets the fold's own record, which still has revoked rules, so that it does not take their sentences for
    // a task.
    if (!resume.goal || !isUnfinished(resume) || !hasTask((await readFolded(ledger, branch)).fold.record())) continue;
    const name = shortSession(id);
    return `Heldover: another session (${name}, ${time.slice(0, 10)}) has unfinished work: ${quotedGoal(resume)}. To pick it up here, type \`continue ${name}\`.`;
  }
  return undefined;
}
