import { readFileSync, statSync } from "node:fs";
import { join, resolve } from "node:path";

/** The git branch checked out in the worktree at `root`. Reads git's own files, since a hook has no time to start git. */
export function gitBranchAt(root: string): string | undefined {
  try {
    const dotGit = join(root, ".git");
    const own = statSync(dotGit).isDirectory()
      ? dotGit
      : resolve(root, readFileSync(dotGit, "utf8").replace("gitdir:", "").trim());
    return /^ref: refs\/heads\/(.+)/.exec(readFileSync(join(own, "HEAD"), "utf8"))?.[1];
  } catch {
    // Not a repository.
    return undefined;
  }
}
