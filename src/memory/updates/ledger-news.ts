// What has happened in the ledger that an agent cannot know from its own calls.
import { dataOf } from "../../branch/entries.js";
import { effectNews, entryNews, waitingNews } from "../../branch/handoff/ledger-wording.js";
import type { Ledger } from "../../ledger/ledger.js";
import type { Commit, Effect, Entry } from "../../ledger/results.js";

/** More than this many of a kind would not fit in a note, so they are not read. */
const MOST_READ = 40;
const PAGE = 500;

/** A decision that the user made in the chat has a `span`. It ends only by a rewind, which the agent has seen. */
function isEntryNews(entry: Entry): boolean {
  if ((entry.kind !== "fact" && entry.kind !== "decision") || entry.erased || dataOf(entry).span) return false;
  const isReplacement = entry.version === entry.seq && entry.previous !== undefined;
  return entry.status !== "current" || isReplacement;
}

/** An agent knows how its own call ended. It does not know what a person or a changed fact did to one. */
function isEffectNews(effect: Effect, { operations }: Commit): boolean {
  if (effect.observed || effect.erased || operations.includes("renew")) return false;
  if (effect.approval || operations.includes("review")) return true;
  return effect.state === "held" || effect.state === "needs-review";
}

export interface News {
  /** The last commit that was read. */
  readonly seq: number;
  /** The most urgent first. */
  readonly lines: readonly string[];
  /** How many more changes there were. */
  readonly unread: number;
}

async function commitsAfter(ledger: Ledger, branch: string, after: number): Promise<Commit[]> {
  const commits = await ledger.log({ branch, after, limit: PAGE });
  if (commits.length < PAGE) return commits;
  return [...commits, ...(await commitsAfter(ledger, branch, after + PAGE))];
}

async function newsIn(ledger: Ledger, branch: string, commits: readonly Commit[]): Promise<Omit<News, "seq">> {
  /** For each entry, the first commit that changed it. */
  const changedAt = new Map<string, number>();
  const effectIds = new Set<string>();
  for (const commit of commits) {
    for (const entry of commit.entries) {
      const isReaffirmed = entry.kind !== "rule" && !entry.erased && commit.operations.includes("review");
      if ((isEntryNews(entry) || isReaffirmed) && !changedAt.has(entry.id)) changedAt.set(entry.id, commit.seq);
    }
    for (const effect of commit.effects) if (isEffectNews(effect, commit)) effectIds.add(effect.id);
  }
  if (changedAt.size + effectIds.size === 0) return { lines: [], unread: 0 };

  const entries = await ledger.entries({ branch, ids: [...changedAt.keys()].slice(-MOST_READ) });
  const effects = await ledger.effects({ branch, ids: [...effectIds].slice(-MOST_READ) });
  const waiting = changedAt.size > 0 ? await ledger.approvals({ branch }) : [];
  const isNewlyHeld = ({ reliedOn }: { reliedOn: Entry }): boolean => changedAt.has(reliedOn.id);

  async function entryLine(entry: Entry): Promise<string> {
    const history = await ledger.history({ branch, entry: entry.id });
    const before = history.findLast((earlier) => earlier.seq < (changedAt.get(entry.id) ?? 0));
    const grounds = entry.status === "suspect" ? await ledger.grounds({ branch, entry: entry.id }) : [];
    return entryNews(entry, before, grounds);
  }
  const effectLine = async (effect: Effect): Promise<string> =>
    effectNews(effect, effect.cause ? await ledger.grounds({ branch, effect: effect.id }) : []);

  const lines = [
    ...(await Promise.all(entries.filter(({ status }) => status !== "suspect").map(entryLine))),
    ...(await Promise.all(effects.map(effectLine))),
    ...waiting.filter(({ held, grounds }) => held && grounds.some(isNewlyHeld)).map(waitingNews),
    ...(await Promise.all(entries.filter(({ status }) => status === "suspect").map(entryLine))),
  ];
  return { lines, unread: changedAt.size + effectIds.size - entries.length - effects.length };
}

/** Reads a branch's log for one agent. */
export function openNews(ledger: Ledger, branch: string): (told: number) => Promise<News> {
  /** After the commit `told`, nothing up to `seq` was news, so those commits need not be read again. */
  let quiet = { told: 0, seq: 0 };
  let mayExpire: boolean | undefined;

  return async (told) => {
    const after = quiet.told === told ? Math.max(told, quiet.seq) : told;
    mayExpire ??= (await ledger.entries({ branch, statuses: ["current", "expired"] })).some(({ until }) => until);
    const commits = await commitsAfter(ledger, branch, after);
    mayExpire ||= commits.some(({ entries }) => entries.some(({ until }) => until));
    // An expiry has no commit until someone looks.
    if (mayExpire && (await ledger.refresh({ branch, files: {} })))
      commits.push(...(await commitsAfter(ledger, branch, commits.at(-1)?.seq ?? after)));
    const news = { seq: commits.at(-1)?.seq ?? after, ...(await newsIn(ledger, branch, commits)) };
    if (news.lines.length === 0) quiet = { told, seq: news.seq };
    return news;
  };
}
