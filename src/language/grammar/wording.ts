/** The English that rules are phrased in. Each list describes the language in general. */
import { longRegex } from "../../text/long-regex.js";
import { topicWords } from "../words.js";

const either = (source: string): string =>
  `(?:${source
    .trim()
    .split(/\s*\n\s*/)
    .join("|")})`;

const WEEKDAY = "(?:mon|tues|wednes|thurs|fri|satur|sun)day";
const MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*";
export const DATE = String.raw`(?:next )?${WEEKDAY}|${MONTH} \d+\w*|\d+\w* (?:of )?${MONTH}|\d{4}-\d\d-\d\d`;

/** Says when, or for how long, and so narrows nothing that is done meanwhile. */
export const TIME = either(`
  (?:(?:for|over|during|in|throughout|at) )?(?:the (?:whole|rest|duration) of )?(?:this|(?<=\\w )(?:the(?: next)?|an?)) (?:whole |few |couple of |little )?(?:session|morning|afternoon|evening|night|week(?:end)?|days?|hours?|minutes?|sec(?:ond)?|bit|while|moment|present|time being|meantime|sprint|round(?: of \\w+)?)
  this time|(?:for |right )now|(?:for )?to(?:day|night)|at this (?:stage|point)|(?:until|till|before) (?:the )?(?:then|later|tonight|tomorrow|morning|next week|further notice|${DATE})
`);

/** Words before an order that leave it an order. */
export const LEAD_IN = either(`
  please|pls|plz|kindly|btw|by the way|also|and|but|so|therefore|for th(?:is|at) reason|oh|ok|okay|hey|yes|yeah|no|just|again|now|then|actually|seriously|really
  remember(?: to| that)?|note(?: that)?|fyi|important|reminder|always|ever|try(?= not to| to avoid)(?: to)?|absolutely|(?:al)?though|however|(?:(?:as|so) long as|provided(?: that)?)(?: you(?= do))?|(?:on (?:the )?condition|with the (?:caveat|proviso)) that(?: you(?= do))?|obviously|of course|naturally|(?:because|since|as|given that)(?= you(?: must| should| may|(?:'re| are) (?:not|never) (?:allowed|to)))|(?:keep|bear)(?:ing)? in mind(?: that)?|definitely|simply|from (?:now|here|today) on(?: out)?|as a (?:permanent|standing) rule|(?:going|moving) forward|as a (?:general )?rule|in general|meanwhile|generally speaking
  (?:in|for) (?:every|each|all|any) (?:future |later )?(?:sessions?|chats?)|(?:for|in|across) (?:all|every|any|each) (?:of )?(?:my |our |the )?(?:repos?|repositor(?:y|ies)|projects?)(?: (?:i|we) (?:work (?:in|on)|have))?|whatever happens|(?:for|during|throughout|(?:in|on)(?! this (?:file|fun|class|mod|fold|dir|meth|comp|test|case|block|line|part|page|script|package))) (?:the (?:whole|rest|duration) of )?this (?:and (?:every|all|any) (?:future |later |other )?|whole |one )?\\w+|no matter what|before (?:we|you) (?:begin|start|get started)|${TIME}|in (?:the )?future|next time|whatever you do|(?:(?:mak(?:e|ing)|be(?:ing)?) (?:sure|careful)|tak(?:e|ing) care)(?: that)?(?: you| we| to)?|ensure(?: that)? you
  i(?:'ve| have)? (?:(?:already|literally|just|clearly|explicitly|specifically) )?(?:said|told you)(?: to)?|(?:in|for|on) (?:this|our) (?:repo|repository|project|codebase|session|task|machine|branch)|here
  it(?:'s| is) (?:very |really )?(?:important|critical|essential|crucial|vital) (?:that (?:you|we)|to)|i (?:need|want) you to|i(?:'d| would) (?:like|prefer) (?:to|that)|let'?s(?= (?:keep|leave|hold|wait))
  i(?:'m| am) (?:asking|telling) you(?: to)?|(?:may i ask|i asked|i (?:must|would|have to) ask) you(?: to)?|for the (?:last time|love of god)|how many times (?:do i have to|must i|have i) (?:tell|told|ask|asked) you|ugh+|dude|bro|man|omg|ffs|wtf|lol|hm+|ah|well|look|listen|wait|heads up|nb|ps|once (?:again|more)|as i said|one more thing|(?:all|the (?:only|one) thing) i ask is(?: that)? you|my (?:one|only) \\w+ is(?: that)? you|(?:(?:we have|there's) an? |(?:the|our|my) )(?:\\w+ )?(?:policy|rule)(?: here)?(?: is)? that
`);

/** What opens a prohibition. A bare "you don't" or "you never" is left out, because it usually complains. */
export const FORBIDDING = either(`
  (?:nobody|no one) (?:should|may|must|is (?:allowed|supposed) to|gets to)|resist the (?:urge|temptation) to|(?:i|we)(?:'d| would)? (?:prefer|want) no|you (?:never|do not|don'?t)(?= [^,;]+[,;.] (?:(?:i|we)(?: do|'ll| will| handle| push| commit| deploy| merge)|that's my)\\b)|we (?:do not|don'?t|never) (?:allow|permit)|(?:i|we) (?:do not|don'?t|never) want(?: to see(?: any)?| any|(?= (?:new|another|more|extra) (?:dep|lib|package)| new | ⟦| \\w+\\.\\w))
  never to(?! (?:main|master|develop|prod|production|staging|qa|dev|origin|upstream)\\b)|(?:we )?(?:do not|don'?t|do'nt|dont't|dnt|never|nevr)(?! (?:need|have|want|forget|hesitate|be afraid) to| forget\\b| worry\\b)
  (?:(?:you|we|agents?|the (?:agent|assistant|model)|claude|(?:commits|pushes)(?= \\w+ \\w+ use)) )?(?:(?:must|should|shall|may|can|will) (?:not|never)|mustn'?t|shouldn'?t)
  (?:you|we) (?:cannot|can'?t)|we no longer(?! (?:need|have) to)
  (?:you(?:'re| are)|we(?:'re| are)) (?:not|never) (?:allowed|permitted|supposed) to|(?:you|we) aren'?t (?:allowed|permitted|supposed) to|you(?:'re| are) (?:not|never) to
  (?:you(?:'re| are)|it(?:'s| is)) (?:forbidden|prohibited) (?:to|from)|it(?:'s not| is not| isn'?t|'s never| is never) (?:ok|okay|acceptable|allowed)(?: for you)? to
  there (?:should|must|will|(?:is|are) to) be no|i expect no|i forbid you (?:to|from)|you (?:do not|don'?t) have (?:my )?permission to|you aren'?t to|you (?:won'?t|will not) be(?= \\w+ing)|with zero
  (?:what|(?:the )?(?:one|only) thing) you (?:must not|mustn'?t|can'?t|cannot|may not|should not|shouldn'?t|(?:must|should) never) do is
  you have no business|there(?:'s| is) no reason (?:for you )?to(?= ever)|i(?: really)? wish you(?:'d| would) (?:stop|not)|please not(?= (?:edit|change|touch|modify|run|use|push|commit|delete)\\b)
  (?:i|we) (?:do not|don'?t|never) (?:ever )?want (?:you|us)(?: to)?
  i(?:'d| would) (?:rather|prefer|appreciate)(?: it)?(?: that| if)? you (?:didn'?t|did not|don'?t|not)
  (?:can|could|would) you(?: please)? (?:not|stop|avoid)|(?:can|could) we(?: please)? not|i(?:'d| would)?(?: just| only)? ask that you (?:not|don'?t|do not)|(?:would|do) you mind not|let'?s (?:not|never|avoid|stop)|not to
  (?:under no circumstances?|on no account|at no (?:point|time)|in no case)(?: ${TIME})?(?: (?:should|may|must|are|do) you(?: to)?)?|nothing (?:that|which)(?: would| could| might| will| can)?(?<!that|which)|nothing (?:that|which)(?= (?!is |was |has )\\w+s )|(?:agents|bots|assistants) (?:do not|don'?t|never)(?: get to)?|you (?:do not|don'?t) get to
  (?:stay|keep) (?:well )?away from(?= \\w+ing )|avoid|(?:\\w+ (?:must|should) )?refrain from|hold off(?: on| with)?|(?:hold(?: back)?|skip|park|postpone|defer)(?= the (?:push|commit|deploy|merge|pr)(?:$|,| for now| until| till))|zero(?= (?:code )?(?:changes|edits))|wait (?:with|on(?= \\w+ing))|(?:stop|quit)(?= \\w+(?:[ -]\\w+)?ing\\b)|no more|no
`);

/** Words at either end of a phrase that do not narrow it. */
export const FILLER = either(`
  please|pls|plz|thanks|thank you|thx|btw|by the way|tho|lol|ffs|seriously|(?:(?:like|as) )?i (?:said|told you)|ever|evr|again|anymore|any more|at all|here|yet|just yet|now|${TIME}|though|either|too|as well|from you|ok|okay
  while (?:you(?:'re| are) (?:at it|(?:in )?t?here|doing (?:it|this|that|so)|working(?: on (?:it|this))?)|(?:you )?do(?:ing)? (?:it|this|that|so)|you(?:'re| are)? (?:do|doing|work(?:ing)? on) the \\w+(?: \\w+)?$|you (?:do|work)$)|of any (?:kind|sort)|in the meantime|from this session|completely|entirely|altogether|under any pretext|whatever (?:you do|happens)
  period|afterwards|always|anywhere|everywhere|whatsoever|at all times|straight away|to (?:begin|start) with|initially|obviously|of course|for (?:the whole of |all of )?this (?:whole )?(?:job|piece of work)|yourself|by you|for me|on your own|automatically|accidentally|by (?:accident|mistake)|directly|by hand|manually|from now on|going forward|commands?
  for any reason|no matter what|at any (?:time|point|cost)|under any (?:circumstance|condition)s?|in any (?:way|case|form)
  (?<!delete anything )(?:in|for|on|from|inside|within|during|to(?= this (?:repo|project|codebase))) (?:this|our|my|the) (?:repo|repository|project|codebase|session|task|machine|monorepo|workspace|shell|terminal|pr|box|laptop|computer|cluster|server)
  (?:in|for) (?:this|our) (?:crate|package|app|service|library|gem|css|code|fix|change|refactor|ticket|work)|for your (?:edits|changes|work)|(?:in|around) here|rn|atm|for this
  as part of this(?: task| change| pr| work| fix)?|in the process|along the way|in this (?:step|pass|round|phase|turn|job)|on your own (?:initiative|accord)|unprompted|by yourself|(?:against|on) anything
  (?:just )?to (?:make|get) (?:it|them|this|things|the \\w+|tests) (?:to )?(?:pass|green|work|compile|build)|to (?:fix|solve|work around|do) (?:it|this|that)
  (?:in|for|on) this (?:branch|one)|from here(?: on(?: out)?)?|locally|on my behalf|for the rest of (?:this|the) \\w+|for (?:anything|everything)|in (?:the )?future
  for (?:searching|search(?:es)?|install(?:s|ing)?|formatting|linting|testing|editing|running|managing|package management|dependency management|packages|dependencies|deps|scripts|python)(?: (?:code|files|packages|dependencies|deps|tests|scripts|things|anything))?
  to (?:search|install|edit|read|manage|format)(?: (?:code|files|packages|dependencies|deps|things|anything))?
  (?:until|till|before) (?:i|we)(?:'ve| have|'m| am|'re)? (?:back|done|ready|happy|agree|decid|discuss|talk|settle|get|say|said|tell|told|ask|give|confirm|approve|review|check|look|test|see|read|tri|try|sign|ok|had a|gone|been)\\w*(?: (?!or |and (?!say|tell|give)|because |so \\w)[\\w'-]+){0,8}
`);

/** What shows that a clause follows, as in "since it breaks the build" and not in "since Monday". */
const CLAUSE = String.raw`(?:i|we|you|it|they|there|that's|people|others)\b|(?:\S+ ){1,3}(?:is|are|has|have|does|do|owns?|handles?|will|isn't|aren't|can't|doesn't|won't)\b`;

/** Starts the reason for a rule, or the next thought. */
export const PHRASE_END = longRegex(
  either(String.raw`
    [;—–]|\s\(|(?<!\()\)(?=[\s,])|\sand you\s|:\s|(?<!checkout)\s-{1,2}\s(?!-|\S*[./])|(?<= yet)\s(?:i|we)\b|(?<=,)\s(?:which|so|as|since)\s
    \s(?:because|cause|cuz|bc|otherwise|or else|but|instead|except|other than|apart from|it'?s(?! (?:git |commit )?history)|it (?:is|will|breaks)|they(?:'re| are)|i'?ll|i will)\s
    \s(?:i'?m (?:still|not)|it (?:works|takes|was))\b|(?<=[^\s,])(?<!\b(?:to|or|and|nor|you|we|that|which|they|of))\suse\s
    \s(?:since|as)\s(?=${CLAUSE})|\sso\s(?=(?:that )?(?:i|we|you)\b|please|just|use|don'?t|do not|never|(?:no|go|keep|leave|put|make|stick|let'?s|find|ask|work|write|add|try)\b)
    \s(?:i (?:just |still )?(?:want to|need to|wanna) (?:look|review|check|see|read)\b|just\s(?!yet|to|for|because|now|so|in|on|the|an?\b)(?<=\w \S+ just ))
    (?<!thing|s|\b(?:if|when|while|until|before|after|that|which|what|code|file|stuff|branch|and|or))\s(?:we're|it (?:broke|wipes|kills|costs|fails|messes|messed))\s
    \seven\s(?:if|when|though)\s|\sand\s(?<=\buntil (?:i|we)\b[^,]{1,80})
  `),
  "i",
);

/** Before a rule, these make it hold only sometimes, or make it someone else's words. */
export const HEDGE_BEFORE =
  /\b(?:if|when|whenever|(?<=^|, )where|unless|while|once|after|before|until|during|maybe|perhaps|probably|ideally|generally|usually|normally|try|(?<!to )says?|example|e\.g|suppose)\b|^\W*(?:in|on|for|of(?! course)|among|inside|within|under|with)\b/i;

/** Inside a rule, these set a condition on all of it. */
export const CONDITION = /\b(?:if|unless|when|whenever|while|without|until|till|before|after|during)\b/i;

/** After a rule, these open a way round it. */
export const HEDGE_AFTER = longRegex(
  either(String.raw`
    \b(?:unless|except|(?:one|only) exception|other than|apart from|(?<!(?:am|'m) )only (?:if|when|after|on|in|for)|(?:if|where|when) (?:possible|you can))\b
    \b(?:without (?:asking|my|permission|approval|checking)|ask (?:me )?(?:first|before)|but (?:you can|it'?s (?:ok|fine)|feel free))\b
    (?:^\W*|\bbut )(?:do it )?if you (?:really )?(?:must|have to|need to)\b|\b(?:it'?s|it is) (?:ok|okay|fine) (?:for|to|in|on|if|when)\b
    ^\W*(?:until|when|while|before|at least)\b|\b(?:usually|generally|normally)$|^\s*\([^)]*\b(?:ones|i mean|mostly|usually|ideally|generally|only)\b
  `),
  "i",
);

/** Says that the user has asked for it: what follows "unless" or "only when". */
export const ASKED = either(`
  (?:i|we|the user)(?:'ve| have)? (?:(?:explicitly|specifically|actually|first) )?(?:ask|say|said|tell|told|approv|confirm|request|allow|agree|give|ok)\\w*
  (?:you(?:'re| are|'ve been| have been) )?(?:(?:explicitly|specifically|otherwise) )?(?:asked|told|requested|instructed|approved|directed)
`);

const CONSENT = either(`
  (?:first |explicitly )?(?:asking|to ask|checking|confirming|consulting|(?:talking|speaking) (?:to|with) me|telling me|letting me know|(?:running|clearing) (?:it|them) (?:by|with|past)|being (?:explicitly )?(?:asked|told)|me (?:asking|saying|telling))
  (?:getting )?(?:my |our |the user's |user )?(?:(?:explicit|prior|express) )*(?:permission|approval|confirmation|ok|okay|go[- ]ahead|say[- ]so|sign[- ]?off|(?<=my )(?:consent|review|go|yes|word|blessing))
  (?:my|an?|the) (?:green light|thumbs up|(?:ok|yes|nod|word|go[- ]ahead)(?= from))
`);

/** Ends a ban that the user's yes gets round: "without asking me first", "unless I tell you to". */
export const WITHOUT_CONSENT = longRegex(
  `,? (?:without ${CONSENT}|unless ${ASKED}|before (?:asking|checking with) me)(?: (?:in|with|me|us|the user|first|you|to|so|it|for|otherwise|explicitly|permission|approval|do|that|them|one|by|from|before(?:hand)?|about|the go[- ]ahead))*(?= *(?:$|[,;:(—–]|- |because|since |until |please|or |and ))`,
  "i",
);

/** Softens a rule into a wish. */
export const SOFTENING =
  /\b(?:maybe|perhaps|probably|ideally|generally|usually|normally|try|(?:if|where|when) (?:possible|you can))\b/i;

/** A clause that gives permission, or says what to do in place of what is forbidden. */
export const PERMITTING =
  /\b(?:(?:is|are) (?:still )?(?:fine|ok|okay|allowed)|instead|you (?:can|may)|(?:go|goes|belongs?) in)\b|^(?:but |just |only )?(?:put|use|edit|add|write|change)\b/i;

export const RUN_VERB =
  /^(?:run(?:ning)?|execut(?:e|ing)|invok(?:e|ing)|call(?:ing)?|launch(?:ing)?|kick(?:ing)? off|start(?:ing)?|do(?:ing)?|re-?run(?:ning)?)\s+/i;
export const USE_VERB = /^(?:us(?:e|ing)|pass(?:ing)?|rely(?:ing)? on|reach(?:ing)? for|shell out to|resort to)\s+/i;

/** Verbs that take a path, by what they would do to it. */
export const PATH_VERBS = {
  change:
    /^(?:touch(?:ing)?|(?:hand[- ])?edit(?:ing|s)?|modif(?:y|ying|ications?)|chang(?:e|es|ing)|alter(?:ing)?|updat(?:e|es|ing)|(?:over)?writ(?:e|es|ing)|patch(?:ing)?|mess(?:ing)? (?:around )?with|tamper with|(?:add(?:ing)?|put(?:ting)?)(?= anything (?:in|to|under|inside)\b)|mak(?:e|ing) (?:any )?(?:changes?|edits?|modifications?))\b/i,
  create:
    /^(?:creat(?:e|ing)\b|generat(?:e|ing)(?= .*files\b)|(?=new files? (?:in|under|inside) )|(?:add(?:ing)?|put(?:ting)?)(?= (?:any |new )*(?:files? (?:in|to|under|inside)|\S+ files)\b))/i,
  remove: /^(?:delet(?:e|ing)|remov(?:e|ing)|wip(?:e|ing)|eras(?:e|ing)|mov(?:e|ing)|renam(?:e|ing))\b/i,
  read: /^(?:read(?:ing)?|open(?:ing)?|view(?:ing)?|print(?:ing)?|cat|look(?:ing)?|peek(?:ing)?|inspect(?:ing)?)\b/i,
  any: /^(?:access(?:ing)?|go(?:ing)? (?:near|into))\b/i,
  stage: /^(?:commit(?:ting)?|stag(?:e|ing(?= ))|check(?:ing)? in|git add(?! -)|push(?:ing)?)\b/i,
} as const;

/** Words between such a verb and its path. */
export const BEFORE_PATH =
  /^(?:(?:any|anything|everything|all|of|the|a|my|our|your|new|files?|code|stuff|things(?= in| under)|contents?|folders?|director(?:y|ies)|dir|under|underneath|in|inside|into|within|below|to|at|from|on|that is|that's|matching|named|called|(?:auto-?)?generated|vendored|existing|ones|(test|migration|fixture|snapshot|script|doc)s(?= (?:in|under|inside) \S*\1))\s+)+/i;

/** Words that end a command written without backticks. */
export const FUNCTION_WORD =
  /^(?:a|an|the|this|that|these|those|it|them|my|our|your|any|all|in|on|at|to|for|from|with|without|of|by|as|into|inside|against|over|via|if|when|while|unless|until|till|before|after|during|is|are|was|will|can|you|i|we|more|so|too|every|each|much|twice|first|locally|like|there|anything|things|stuff|just|only|not|unnecessarily)$/i;

const setOf = (words: string): ReadonlySet<string> => new Set(words.trim().split(/\s+/));

/** Names that a rule can only mean as a program. Others are taken on trust, but not announced. */
export const PROGRAMS = setOf(`
  git gh hg svn npm npx pnpm yarn bun bunx deno node tsc tsx ts-node jest vitest mocha eslint prettier biome playwright cypress webpack vite
  pip pip3 pipx pipenv poetry conda uv uvx python python3 pytest unittest tox ruff black flake8 mypy pylint isort alembic cargo rustc rustup go gofmt
  mvn gradle gradlew make cmake bazel dotnet gem bundle rake rails rspec rubocop pod goreleaser phpunit flutter swift xcodebuild composer php artisan mix brew apt apt-get yum dnf pacman
  docker docker-compose podman kubectl helm terraform tofu pulumi cdk ansible ansible-playbook aws gcloud gsutil az vercel netlify heroku fly flyctl wrangler firebase
  dbt packer vagrant kustomize argocd eksctl rclone twine pdm mamba sbt fastlane eas lerna nx knex sequelize flyway liquibase
  ng ngrok cloudflared pm2 celery adb bq dvc mlflow doctl supervisorctl nohup tmux
  prisma drizzle-kit supabase psql mysql sqlite3 mongosh redis-cli dropdb sudo su ssh scp rsync curl wget
  rm mv cp dd chmod chown kill pkill killall grep rg ag sed awk find fd cat head tail ls cd xargs perl jq just trash bat vim nano systemctl reboot shutdown crontab
`);

/** Programs that are everyday words too. They need backticks, or a verb such as "run". */
export const EVERYDAY =
  /^(?:go|make|just|trash|bat|find|head|tail|cat|kill|black|node|bundle|mix|fly|gem|python|php|perl|rails|shutdown|reboot|su|ag)$/;

export const WELL_KNOWN_BRANCH =
  /^(?:main|master|trunk|develop|dev|development|staging|production|prod|release|stable)$|\//;

export const SUBCOMMAND =
  /^(?:add|apply|build|check|checkout|ci|clean|commit|compose|delete|deploy|destroy|fmt|install|lint|merge|migrate|pr|publish|pull|push|rebase|require|reset|stash|sync|tag|test|update|upgrade|release|generate|prune|drop|init|seed)$/;

/** Both a word of programming languages and a shell command. "Don't use eval" is about code. */
export const CODE_WORDS = setOf(`
  let type export eval exec set test time print printf import return true false read source wait env echo sleep timeout
  break continue local declare alias date sort file link open join split which yes more less watch patch diff log fetch main
`);

/** Tools that do one job, so that choosing one turns down the rest. */
export const RIVALS = [
  ["npm", "pnpm", "yarn", "bun"],
  ["pip", "uv", "poetry", "pipenv"],
];

/** Stems that most rules have, and that so tell no rule from another. */
export const GENERAL_WORDS: ReadonlySet<string> = new Set(
  topicWords(
    "touch edit change modify update run add file folder directory command avoid stop leave alone hold wait moment git keep new",
  ),
);

/** In "add a way to preview, without publishing", it is the program that is not to publish. */
export const ASKS_FOR_FEATURE =
  /\b(?:an? (?:way|flag|option|mode|button|command|script|switch)|users?|let(?! me|'s)|allow)\b/i;
/** After these, "csv files only" is about what a program takes. */
export const SELECTS_FILES =
  /\b(?:accept|upload|filter|validat|pick|match|list|show|import|export|allow|support|scan|search|glob|watch|lint)/i;
