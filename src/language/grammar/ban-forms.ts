// Ways to forbid something without "never" or "don't", each with the "never …" that it comes to.
import { longRegex } from "../../text/long-regex.js";
import { inActiveVoice, PARTICIPLES } from "./passive.js";
import { ASKED } from "./wording.js";

const THING = "((?:(?! (?:and|but|so) (?!\\S*[/.⟦]|\\S+ are |(?<=^both .*)))[^,;:(—–]){1,120}?(?:\\(\\))?)";
/** Surely a folder, where "TypeScript/React" may stand too. */
const FOLDER = "\\S+/(?![\\w.])| (?:src|lib|apps?|packages|tests?|docs|internal|cmd)/| the \\S+ (?:folder|dir)";
const CHANGED = "(?:edited|modified|changed|touched)";
/** An act that people keep for themselves, as a verb or a noun. */
const OWN_ACT =
  "((?:commit|push|merg|deploy|releas|publish|git )\\w*(?:(?:,| and| or) (?:the )?(?:commit|push|merg|deploy)\\w*)*)";
const CLAUSE_END = "(?=[,;:(—–]|$)";
const PLACES =
  "((?:(?!,? (?:and )?(?:don'?t|do not|never|since|because) |,? (?:and|but) (?:read|run|tell|let|show|look|ask) )[^;(—–]){1,200})";
const CHANGE = "(?:edit|change|modify|touch)";
const ONLY_PLACE = "the only (?:files?|folders?|places?|director(?:y|ies)|things?) (?:that )?you";
const MAY_CHANGE = `(?: should| may| can| need to|(?: are|'re) allowed to) (?:${CHANGE}|be (?:editing|changing|modifying|touching))`;
/** Work that changes nothing. */
const LOOKS = "(?:analy[sz]\\w+|investigat\\w+|diagnos\\w+|expla\\w+|research|plan(?:ning)?|review|discussion)";
/** What the agent is about to do. */
const WORK = "(?:all )?(?:of )?(?:your |the )?(?:changes?|edits|work|diff)";
const IN = "(?:in|inside|within|under)";

/** Among words, one that is spelled as folders are: "wp-admin". */
const HYPHENATED = /(?<=^| and | or )[a-z]+(?:[-_][a-z]+)+(?=$| and | or )/g;

type Form = readonly [pattern: RegExp, never: (thing: string, word: string) => string];

const form = (source: string, never: Form[1]): Form => [longRegex(`^${source}`, "i"), never];
const untouched = (source: string): Form =>
  form(source, (thing) => `touch ${thing.replace(HYPHENATED, "anything in $&")}`);
const onlyIn = (source: string): Form =>
  form(
    source,
    (places) =>
      `touch anything except ${places.replace(/,? (?:and )?(?:nothing|nowhere) else\b|^only | for (?:any |all )?(?:edits|changes)\b/gi, "")}`,
  );
const askedFirst = (source: string): Form =>
  form(source, (thing) => `${thing.replace(/^(\S*[/.]\S*) (?:change|edit)s?$/i, "touch $1")} without asking`);
const touchedIfAsked = (source: string): Form => form(source, (thing) => `touch ${thing} without asking`);
const banned = (source: string): Form => form(source, (thing) => thing.replace(/^both (.+) and /i, "$1 or "));

/** Each pattern is matched where a clause opens. */
export const BAN_FORMS: readonly Form[] = [
  untouched(
    `(?:leave|keep) ${THING} (?:exactly |just |completely )?(?:alone|untouched|unchanged|unmodified|as[- ]is|as (?:it is|they are)|read[- ]only)`,
  ),
  untouched(`(?:nothing|no files?) (?=in|under)${THING} (?:gets ${CHANGED}|(?:should|may|must) change)`),
  onlyIn(
    `(?:(?:you|the (?:assistant|agent)|agents|claude)(?: can| may| should| must| are|'re) )?only (?:(?:allowed|permitted|supposed) to )?(?:${CHANGE}|(?:work|write|make (?:changes|edits))(?= (?:in|on|inside|under|within|to) )) ${PLACES}`,
  ),
  onlyIn(`(?:${CHANGE}|work)(?: please)? (?:only|nothing (?:but|except|outside(?: of)?|other than)) ${PLACES}`),
  onlyIn(
    `${WORK} (?:go|belong|stay) (?:only ${IN} |${IN} (?=\\S+?,? (?:only|(?:and )?nowhere else)))([^\\s,]+)(?: only|,? (?:and )?nowhere else)?`,
  ),
  onlyIn(
    `(?:the|your) (?:fix|change) (?:must|should|ha(?:s|ve) to|needs to) (?:be|go) ${IN} ([^\\s,]+),? (?:and )?nowhere else`,
  ),
  onlyIn(
    `(?:in )?((?:\\S+ (?:and|or) )?\\S+ files|\\S*[\\w*]/\\S*|markdown|css(?= changes))(?: changes)? only(?= please| pls| for (?:now|this)|${CLAUSE_END})`,
  ),
  onlyIn(`(?:do|make|fix|put) [^,;]{1,40}? ${IN} (\\S*[/.⟦]\\S*?),? (?:and )?nowhere else`),
  onlyIn(`you(?:'re| are) only allowed ${IN} ${PLACES}`),
  onlyIn(
    `(?:(?:changes|edits) )?(?:limited|confined|restricted) to (?=\\S*[/.⟦])(?<=^(?:changes|edits|confined) .*)${PLACES}`,
  ),
  onlyIn(
    `(?:the|your) diff (?:should|must) (?:only (?:contain|touch|include|have)|(?:contain|touch|include|have) only) ${PLACES}`,
  ),
  onlyIn(`(\\S*[/.⟦]\\S*) is all you(?: should)?(?: need to| may| can) ${CHANGE}`),
  onlyIn(`hands off (?:everything|anything) (?:but|except) ${PLACES}`),
  onlyIn(`${ONLY_PLACE}${MAY_CHANGE} (?:is|are) ${PLACES}`),
  onlyIn(
    `the only (?:files?|folders?|director(?:y|ies)) (?:that|which) (?:should|may) (?:change|be ${CHANGED}) (?:is|are) ${PLACES}`,
  ),
  onlyIn(`${THING} (?:is|are) ${ONLY_PLACE}${MAY_CHANGE}${CLAUSE_END}`),
  form(
    `(?:commit messages?|commits) (?:must|should|may)(?: not| never|n'?t) (contain|include|mention|have|say) ${THING}${CLAUSE_END}`,
    (_, thing) => `mention ${thing} in commit messages`,
  ),
  onlyIn(
    `(?:you (?:can|may) )?(?:${CHANGE}|work(?= ${IN} )) ([^;(—–]{1,200}?)(?:,? (?:and )?(?:(?:nothing|nowhere) else|no other files?|that'?s (?:it|all)${CLAUSE_END})| only${CLAUSE_END})`,
  ),
  onlyIn(
    `(?:stay (?:in|inside|within)|(?:stick to|(?:the |your )?scope(?: is|:)(?: limited to| just| only)?)(?= ${FOLDER})) ${PLACES}`,
  ),
  onlyIn(`only ${THING} (?:(?:should|may|must|needs? to|is to) (?:be ${CHANGED}|change)|(?:is|are) in scope)`),
  form("stay (?:in|inside|within) (there|it|that (?:folder|directory))", () => "touch anything outside it"),
  onlyIn(
    `(?:everything|anything)(?: else)? (?:outside(?: of)?|except|but) ${THING} is (?:off[- ]limits|read[- ]?only|frozen|out of (?:bounds|scope))`,
  ),
  onlyIn(
    `(?:keep|limit|restrict|confine) (?:${WORK}|yourself|(?:this|it|everything)(?= (?:inside|within|limited|confined|to(?=${FOLDER})))) (?:(?:limited|confined|contained) )?(?:to|${IN}) ${PLACES}`,
  ),
  onlyIn(
    `${WORK}(?<!the change) (?:must|should|ha(?:s|ve) to) (?:only )?(?:(?:be|stay|go|happen) ${IN}|(?:be|stay) (?:limited|confined|restricted) to) ${PLACES}`,
  ),
  form(`(${CHANGE}|implement|commit|push|deploy|install|delete) nothing`, (verb) => `${verb} anything`),
  form(`(make|do|run|add|create|open|install|introduce|delete|${CHANGE}) (?:no|zero)(?= \\w)`, (verb) => `${verb} any`),
  form(
    `(?:this is (?:an? )?|stay |keep (?:it|this) )?(read[- ]only|look(?=,? (?:but )?don'?t touch$)|${LOOKS} only)(?: (?:mode|task|review|investigation|pass|session))?(?:,? (?:but )?don'?t touch)?(?= for now| please| ?${CLAUSE_END})(?!:)`,
    () => "change anything",
  ),
  form(
    "no (code|coding|changes|implementation)(?= (?:just )?yet| for now| please| until|$(?<=\\b(?:only|just) .*)|, (?:just|only) )",
    (what) => (/changes/i.test(what) ? "change anything" : "write code"),
  ),
  // Alone, "don't fix it" may be about one fault among others.
  form(
    `(?:don'?t|do not|no) (fix (?:it|this|that)|fixes|do anything)(?:(?= yet| for now)|(?=, (?:just|only) (?:${LOOKS}|tell|read|look))|$(?<=\\b(?:just|only) (?:want an? )?(?:${LOOKS}|tell|read|look).*))`,
    (what) => (/fix/i.test(what) ? "fix" : "change anything"),
  ),
  form(`only ${THING} (?:when|if|after|once) (?=${ASKED})`, (thing) => `${thing} unless `),
  // "Keep it unstaged" is said of one change, which is to be left out of a commit.
  form(
    "(?:keep|leave) (?:(?:it|this)(?! unstaged(?! and))|everything|(?:the|your|all) (?:changes|work)) (?:unstaged and )?un(commit|push|stag)t?ed",
    (verb) => `${verb === "stag" ? "commit" : verb}ing`,
  ),
  form(
    "keep (?:it|(?:all )?this|everything|things|the branch) (local)(?= for (?:now|the moment)| until)",
    () => "push",
  ),
  form(
    "(nothing (?:leaves (?:this|my) (?:machine|laptop)|(?:goes|gets sent) (?:up )?to (?:the )?(?:remote|origin|github))|(?:commit locally|local commits) only)",
    () => "push without asking",
  ),
  onlyIn(
    `(?:nothing outside(?: of)?|(?:changes|edits) (?:in|to|under)(?= \\S+ only))(?= ${FOLDER}| \\S+/\\w) (\\S+)(?: (?:should|may|must|is to|gets) (?:change|(?:be )?${CHANGED}))?`,
  ),
  untouched(`(?:everything|anything) (?:but|except(?: for)?) ${THING} is (?:fair game|fine to (?:edit|change)|yours)`),
  untouched(`you (?:can|may) (?:read|look at) ${THING},? but (?:not|never|don'?t|do not) ${CHANGE} (?:it|them)`),
  form(`(?:the word )?(⟦\\d+⟧) (?:must|should) (?:not|never) (?:appear|end up|show up)`, (thing) => `put ${thing}`),
  form(`${THING} only (?:when|if|after|once) (?=${ASKED})`, (thing) => `${thing} unless `),
  form(
    `${THING} (?:(?:needs?|requires?) my (?:explicit )?(?:approval|permission|ok(?:ay)?|sign[- ]?off|confirmation|go[- ]ahead)|(?:is|are) (?:my (?:job|call|decision)|up to me)|(?:ha(?:s|ve) to |must |should |needs? to )?(?:go(?:es)? through|be (?:approved|okayed|cleared|signed off) (?:by|with)) me)(?: first)?`,
    (thing) => `${thing.replace(/^(?:any|every|each|all) /i, "")} without asking`,
  ),
  askedFirst(
    `(?:run|clear) (?:any |every |each |all )?(?!it |this |that |things )${THING} (?:by|past|(?<=clear .*)with) me(?: first)?(?=$|,)`,
  ),
  askedFirst(`i(?:'ll| will| want to| prefer to)? ${OWN_ACT}(?: it| this| them)? (?:myself|manually|by hand)`),
  askedFirst(
    `(?:i(?:'ll| will)?|let me) (?:do|handle|take care of) (?:all )?(?:the )?${OWN_ACT}(?: myself)?${CLAUSE_END}`,
  ),
  askedFirst(
    `${THING} (?:(?:once|after|when) i(?:'ve| have)? (?:say so|said so|confirm|approv|review|sign|give the|tell you)[^,;]*|only after asking(?: me)?)${CLAUSE_END}`,
  ),
  touchedIfAsked(`(?:nobody|no one) (?:edits|touches|changes) ${THING}(?: by themselves| on their own)?${CLAUSE_END}`),
  touchedIfAsked(
    `(?:don'?t|do not|never) (?:go|get|poke|wander) (?:\\w+ ){0,2}(?:in|into) (?=\\S*[/.⟦])${THING}${CLAUSE_END}`,
  ),
  touchedIfAsked(
    `(?:rename|update|convert|(?:re)?format|replace|migrate|refactor|fix|rewrite|port|clean|translate) [^,;]*\\b(?:every\\w*|all|whole|entire)\\b[^,;]*? (?:except(?: for| in)?|apart from|other than|excluding) (\\S*[/⟦]\\S*?)(?=[,;]|$)`,
  ),
  askedFirst(`it(?:'d| would) be (?:great|nice|best|better|good) if you (?:didn'?t|did not) ${THING}${CLAUSE_END}`),
  askedFirst("no need (?:for you )?to ((?:write|change|edit|touch|implement) any(?:thing| code))"),
  askedFirst(`leave (?:all )?the ${OWN_ACT} to me`),
  askedFirst(`i (?:need|have|want) to (?:approve|ok|sign off on) ${THING}(?: first)?${CLAUSE_END}`),
  askedFirst(`(?:it'?s |it is )?too (?:early|soon) (?:to|for an?) ${THING}${CLAUSE_END}`),
  askedFirst(`(?:(?:we|i|it)(?:'re|'m|'s| are| am| is) )?not ready (?:to|for an?) ${THING}(?: yet)?${CLAUSE_END}`),
  form(
    "nothing (?:goes|lands|gets) (?:straight |directly )?(?:to|on|into|in) (\\w+) (?:directly|(?:without|except (?:via|through|by)) (?:an? )?(?:pr|pull request|review))",
    (branch) => `push to ${branch}`,
  ),
  form(`nothing (gets) ${CHANGED}(?= until| unless| without| yet| for now| before)`, () => "change anything"),
  untouched(`it(?:'?s| is) (\\S+) (?:that )?you (?:must|should|may)(?: not| never|n'?t) ${CHANGE}`),
  form("(commits) are never (amended|rebased)", inActiveVoice),
  untouched(`(?:make sure|ensure)(?: that)? ${THING} (?:does(?: not|n'?t) get|is(?: not|n'?t)|never gets) ${CHANGED}`),
  untouched(`(?:leave|keep) ${THING} out of (?:this|it)${CLAUSE_END}`),
  form("(?:let'?s |we'?re |i'?m )?(just) (?:discuss|talk|brainstorm|plan)(?:n?ing)?(?= for now)", () => "write code"),
  askedFirst(`i(?:'ll| will| like to| prefer to)? (?:do|make) my own ${OWN_ACT}`),
  untouched(`treat ${THING} as (?:read[- ]?only|frozen|off[- ]limits)`),
  form(
    `(?:(?:stay|keep) (?:well )?(?:out of|away from)(?! \\w+ing )|(?:keep your )?hands off(?: of)?) (?!(?:every|any)thing (?:but|except))${THING}(?:${CLAUSE_END}|(?= and (?!\\S*[/.⟦])))`,
    (thing) => `touch anything in ${thing}`,
  ),
  form(`nothing (${PARTICIPLES})(?= globally| until| please| without)`, (participles) =>
    inActiveVoice("anything", participles),
  ),
  form(
    "no (?:real |actual |live )?(customer|user)s? (?:should|may|must|(?:is|are) to) (?:get|receive|be sent) (?:an? |any )?(?:e-?mail|notification|text|sms)s?[^,;]*",
    (who) => `email ${who}s`,
  ),
  form(
    "(?:you (?:may|can|should|must) )?only (?:ever )?(?:run|use) ((?:[\\w./:⟦⟧-]+ ){1,3}?)with (--[\\w-]+)",
    (command, flag) => `run ${command}except ${command}${flag};`,
  ),
  banned(`(?:any|every)thing (?:but|except) (?=\\w+ing )${THING} is (?:fine|ok|okay)`),
  onlyIn("(th(?:at|is) (?:file|folder)) only(?:,? (?:and )?nothing else)?$"),
  askedFirst(`\\w+ yes, (\\w+) no${CLAUSE_END}`),
  form(
    "if you (?:think you |really )?(?:need|want) (?:an?|any|another) (?:new |extra )?(dependency|package|library),? (?:please )?(?:ask|check with me)(?: me)?(?: first)?$",
    (what) => `add any ${what} without asking`,
  ),
  form(`(?:leave|keep) ${THING} unmerged`, (thing) => `merge ${thing}`),
  form("(stay|remain) on (?:this|the current|the same) branch", () => "switch branches"),
  form(`(?:leave|keep) ${THING} (?:in place|where (?:it is|they are))`, (thing) => `delete ${thing}`),
  untouched(
    `(?:any|every)where(?: you (?:like|want|need))?,? (?:except|but not|other than|apart from)(?: for| ${IN})? ${THING}${CLAUSE_END}`,
  ),
  form("nothing (?:gets|is) (push|commit|merg|deploy|publish)t?ed", (verb) => `${verb}ing`),
  form(
    `no(thing(?: ${IN} \\S+)?| \\S+(?: ${IN} \\S+)?) (?:should|may|must|(?:is|are) to)(?: ever)? (?:be|get) (${PARTICIPLES})`,
    (what, participles) => inActiveVoice(`any${what}`, participles),
  ),
  form(`you (?:should|must|may|can) neither (.+?) nor ${THING}${CLAUSE_END}`, (one, other) => `${one} or ${other}`),
  form(`neither ((?:run|edit|touch|use|change) .+?) nor ${THING}${CLAUSE_END}`, (one, other) => `${one} or ${other}`),
  form(`neither (\\S+) nor (\\S+?)${CLAUSE_END}`, (one, other) => `use ${one} or ${other}`),
  untouched(
    `(?!everything outside|anything outside)${THING} (?:is|are) (?:strictly |completely )?(?:off[- ]limits|read[- ]?only|frozen|a no-go(?: zone| area)?|out of bounds|untouchable|immutable|hands[- ]off|not yours to \\w+)(?: (?:for|to) you| as far as you(?:'re| are) concerned)?(?=[,;:(—–]| - | for now| again| too| now| btw| so |$)`,
  ),
  untouched(
    `${THING} (?:(?:must|should|has to|is to|needs to) (?:stay|remain|be left)|stays|remains) (?:exactly |just |completely )?(?:alone|untouched|unchanged|the same|as[- ]is|as (?:it is|they are))`,
  ),
  untouched(`${THING} (?:(?:must|should|may)(?: not| never|n'?t)|is not to) change${CLAUSE_END}`),
  untouched(`(?:off[- ]limits|read[- ]only|do not (?:touch|edit)): ${THING}${CLAUSE_END}`),
  untouched(
    `(?:you (?:can|may) |feel free to )?${CHANGE} (?:anything|any file|whatever you (?:want|need|like)),? (?:except(?: for)?|but(?: not)?|other than|apart from) ${THING}${CLAUSE_END}`,
  ),
  banned(
    `${THING} (?:is|are)(?: strictly| absolutely| completely| totally| also)?(?: forbidden| banned| prohibited| disallowed| off[- ]limits| a no(?:-no|[- ]go)?${CLAUSE_END}| off the table| out of the question| something you (?:should|must) (?:never|not) do|(?: not| never|n'?t) (?:allowed|permitted|something we do|ok(?:ay)?(?= yet| here)))`,
  ),
  banned(`(?:forbidden|banned|prohibited|not allowed)(?: commands)?: (?=⟦)${THING}${CLAUSE_END}`),
  banned(
    `(?:we|i)(?:'re| are|'m| am) not (?=(?:touch|chang|edit|modify|push|commit|merg|publish|releas|upgrad)\\w*ing[^,;]* (?:today|tonight|yet|for now|until|in this))${THING}${CLAUSE_END}`,
  ),
  form(
    `(?:i|we) (?:do not|don'?t|never) want ${THING} (?:to be |being |getting )?(${PARTICIPLES})`,
    (thing, participles) => inActiveVoice(thing.replace(/^(?:any of )?(?:this|it)$/i, "anything"), participles),
  ),
  banned(`leave (?:the |all )?(?=\\w+ing )${THING} to me`),
  form(
    `${THING} (?:(?:must|should|may|shall)(?: not| never|n'?t)|(?:is|are)(?: not| never|n'?t) to|does(?: not|n'?t)(?= get \\w+ (?:until|unless|without))) (?:ever )?(?:be|get) (${PARTICIPLES})`,
    inActiveVoice,
  ),
];
