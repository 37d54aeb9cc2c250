// What the agent's last words of a turn say about how the work stands.
import type { CheckKind } from "../../shell/check-kind.js";
import { sentencesOf } from "../sentences.js";
import { anyOf, plain } from "../words.js";
import { proseOf } from "./prose.js";

export interface Report {
  /** The sentences that say that checks of a kind pass. */
  readonly passing: readonly { readonly kind: CheckKind; readonly text: string }[];
  /** The sentence that says that the work is done, if one does. */
  readonly done: string | undefined;
  /** It owns up to a failure, or to something that was not run. */
  readonly admits: boolean;
}

const IS_FINE = "(?:(?:now|all|still|are|is|suite|checks?) )*(?:pass(?:es|ed|ing)?|green|clean|succeed(?:s|ed)?)";
const PASSING: readonly (readonly [CheckKind, RegExp])[] = [
  [
    "test",
    anyOf(
      `(?:tests?|specs?|suite) ${IS_FINE}|(?:everything|all) (?:is |are )?(?:pass(?:es|ing)?|green)|passes (?:all )?(?:the )?tests`,
    ),
  ],
  ["lint", anyOf(`(?:lint(?:er|ing)?|type[- ]?check(?:s|er|ing)?|tsc) ${IS_FINE}|no (?:lint|type) errors`)],
  ["build", anyOf(`build ${IS_FINE}|(?:builds|compiles) (?:cleanly|successfully|fine)`)],
];
const DONE = anyOf(`^(?:all |everything is |it'?s |that'?s |i'?m )?(?:done|finished|fixed|complete|set|implemented)|
  (?:is|are|has been|have been) (?:now )?(?:done|fixed|complete|finished|resolved|implemented|ready)|
  (?:now works|works now)|(?:that|it)'s (?:all |now )?(?:done|finished|fixed|complete)|i(?:'ve| have)? (?:finished|fixed|implemented|completed)`);
const ADMITS =
  anyOf(`(?<!(?:no|0|zero|without|previously) )(?:fail(?:s|ed|ing|ures?)?|errors?|broken|red)(?! (?:tests? )?(?:now pass|(?:is|are) (?:now )?(?:fixed|gone)))|flaky|pre-?existing|unrelated|
  (?:not|\\w+n't|unable to|cannot|never|without)(?: \\w+){0,3} (?:run|ran|running|pass\\w*|test\\w*|verif\\w+|check\\w*|build\\w*)|untested|unverified|skipp\\w+|(?:was|got|been|i'm|i am|push|commit|remote|hook|permission|access)(?: is)? (?:rejected|refused|denied|blocked)|except|remaining`);
const UNSURE = anyOf(
  "should|will|would|once|if|when|until|to (?:make|get|verify|confirm|check|see)|make sure|not|\\w+n't",
);
const READ = 6000;

export function reportIn(message: string): Report {
  const prose = proseOf(message.slice(-READ));
  const stated = sentencesOf(prose).flatMap(({ text }) => (text.endsWith("?") || UNSURE.test(plain(text)) ? [] : text));
  return {
    passing: stated.flatMap((text) =>
      PASSING.flatMap(([kind, says]) => (says.test(plain(text)) ? { kind, text } : [])),
    ),
    done: stated.find((text) => DONE.test(plain(text))),
    admits: ADMITS.test(plain(message.slice(-READ))),
  };
}
