// The guard in an application, whose user may be a customer: the user's own rules hold, but never against the application.
import { commit } from "../../branch/entries.js";
import { checksOf, judgeCall } from "../../branch/guard/judge-call.js";
import { isUsersOwn, type RuleInForce } from "../../branch/rules/rule.js";
import { rulesInForce } from "../../branch/rules/rules-in-force.js";
import type { Check } from "../../guard/check.js";
import type { ExactCheck } from "../../guard/exact-checks.js";
import { isTool } from "../../guard/match.js";
import { toolsRequiredBy } from "../../language/required-tools.js";
import { toolKey } from "../../shell/spelling.js";
import { memo } from "../../text/memo.js";
import { list, str } from "../../transcript/json.js";
import type { ToolCall } from "../memory.js";
import type { Settings } from "../settings.js";
import { remind } from "../updates/reminders.js";
import { askTheUser, denied } from "./refusals.js";

const requiredIn = memo(1000, toolsRequiredBy);

/** A name in a rule is read both as a tool and as a program. */
function bansOnly(target: Check["target"], isNeeded: (name: string) => boolean): boolean {
  if (target.kind === "tool") return isNeeded(target.name);
  return target.kind === "command" && target.pattern.programs.some((name) => isNeeded(toolKey(name)));
}

export function openGuard(settings: Settings, exact: readonly ExactCheck[]) {
  const { ledger, conversation: branch, requiredTools, checks, effects } = settings;
  let system = "";
  // The system prompt is not stored, and a call may be judged in a process that has not seen it.
  const kept = { branch, key: "required-tools-1" };

  /** The tools that the application requires: by its option, its system prompt, its checks or its rules. */
  function required(rules: readonly RuleInForce[]): string[] {
    const own = rules.filter((rule) => !isUsersOwn(rule)).map(({ text }) => text);
    const texts = [system, ...checks.map(({ rule }) => rule), ...own];
    return [...requiredTools, ...texts.flatMap(requiredIn)].map(toolKey);
  }

  return {
    /** Throws `denied` if a rule forbids the call. Gives the rule that wants a person's approval for it, if one does. */
    async judge({ tool, input }: ToolCall): Promise<string | undefined> {
      const runsOnce = Object.hasOwn(effects, tool);
      const query = { branch, tool, input, exact, cwd: process.cwd(), application: true, runsOnce };
      let verdict = await judgeCall(ledger, query);
      if (verdict.kind === "deny" || verdict.kind === "ask") {
        const rules = await rulesInForce(ledger, { branch });
        const needed = [...required(rules), ...list(await ledger.archive.cached(kept)).map(str)];
        const isRequired = needed.some((name) => isTool(name, toolKey(tool)));
        verdict = await judgeCall(ledger, { ...query, except: isUsersOwn });
        if (verdict.kind === "deny") throw denied(verdict.rule.text, false);
        // A question under one of the user's own rules is settled in the chat. It never makes a call wait in the
        // ledger.
        const theirs = await judgeCall(ledger, { ...query, exact: [], except: (rule) => !isUsersOwn(rule) });
        if (theirs.kind === "deny" && !isRequired) throw denied(theirs.rule.text, true);
        if (theirs.kind === "ask" && !isRequired) throw askTheUser(theirs.rule.text);
      }
      if (verdict.kind === "remind") await remind(settings, verdict.keys.join("\n"), verdict.text);
      return verdict.kind === "ask" ? verdict.rule.text : undefined;
    },

    heardSystemPrompt(text: string): void {
      system = text;
    },

    /** Ends each rule of the user's that bans nothing but required tools, so that no note or handoff calls it a rule. */
    async overrule(): Promise<void> {
      const rules = await rulesInForce(ledger, { branch });
      const needed = required(rules);
      for (const rule of needed.length > 0 ? rules.filter(isUsersOwn) : []) {
        const { checks } = checksOf({ rules: [rule], sayings: [] });
        const bans = checks.filter(({ action, target }) => action !== "remind" && target.kind !== "described");
        const tools = bans.flatMap(({ target }) => (target.kind === "tool" ? target.name : []));
        const isNeeded = (name: string): boolean => needed.some((key) => isTool(name, key));
        if (!tools.some(isNeeded)) continue;
        if (!bans.every(({ target }) => bansOnly(target, isNeeded))) {
          const { generation } = await ledger.archive.read({ branch, limit: 0 });
          await ledger.archive.cache({ ...kept, value: needed, generation });
          continue;
        }
        const reason = `The application requires ${[...new Set(tools)].join(" and ")}`;
        await commit(ledger, branch, [{ op: "retract", id: rule.id, reason }]);
        await remind(settings, rule.id, `${reason}, so the user's ${JSON.stringify(rule.text)} is not in force.`);
      }
    },
  };
}
