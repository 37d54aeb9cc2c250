import { type CommandPattern, command } from "../../shell/command-pattern.js";
import { termsIn } from "../../shell/command-terms.js";
import { NODE_MANAGERS } from "../../shell/spelling.js";
import { type Act, act, DESTROY, SOME } from "./act.js";
import { GIT_ACTS } from "./git-acts.js";
import { namesFor } from "./operation-words.js";
import { doing, guessed } from "./read-operation.js";

const NODE = NODE_MANAGERS.join("|");
const INSTALLS = [command(NODE, "install"), command("pip|gem|brew|apt|conda", "install"), command("uv", "pip install")];
const ADDS = [
  ...INSTALLS,
  command("uv|poetry|pdm|rye|pixi|cargo|bundle|deno", "add"),
  command("flutter|dart", "pub add"),
  command("dotnet", "add package"),
  command("pipenv|mamba|micromamba|expo|vcpkg", "install"),
  command("go", "get"),
  command("composer", "require"),
];
export const ADDING_PACKAGES = ADDS.map((add) => ({ ...add, withOperand: true }));
const PACKAGES =
  "(?:any |a |another |new |more |extra |additional |other |external |npm |python |pip |nuget |composer |maven |go |third[- ]party )*(?:packages?|dependenc(?:y|ies)|deps?|librar(?:y|ies)|libs|gems?|crates?)";

export const sql = (statements: string): CommandPattern => ({
  ...command("psql|mysql|mariadb|sqlite3|mongosh|duckdb|sqlcmd|snowsql|clickhouse|clickhouse-client"),
  containing: `\\b(?:${statements})\\b`,
});
/** "Pods", or "anything in" a place. */
const CONTENTS = `(?:anything|${SOME}(?:data|rows|records|resources|objects|files)) (?:in|from|on) `;
const DATABASE = `(?:${CONTENTS})?${SOME}(?:(?:(?:local|dev|development) )?(?:databases?|db|tables?|postgres|mysql|redis|mongo)|(?:local|dev|seed) data)(?![\\w-]| (?:migrat|schema|connect|config|client|code|layer|url|from|in the)\\w*)`;
const RESETS = [
  command("prisma", "migrate reset"),
  command("prisma", "db push", "--force-reset|--accept-data-loss"),
  command("supabase", "db reset"),
  command(
    `${NODE}|rails|rake|make|just|sequelize`,
    "db:reset|db:drop|db-reset|reset-db|db:schema:load|db:migrate:reset",
  ),
  command("manage.py", "flush|reset_db"),
  command("artisan", "migrate:fresh|migrate:refresh|migrate:reset|db:wipe"),
  command("console", "doctrine:database:drop|doctrine:schema:drop"),
  command("php", "bin/console doctrine:database:drop|doctrine:schema:drop"),
  command("mix", "ecto.reset|ecto.drop"),
  command("alembic", "downgrade base"),
  command("flyway", "clean"),
  command("dotnet", "ef database drop"),
  command("redis-cli", "flushall|flushdb|FLUSHALL|FLUSHDB"),
  command("docker", "compose down", "--volumes"),
  command("dropdb"),
  guessed({ ...doing("reset drop"), names: [["databas", "db"]] }),
  sql("drop (?:database|schema|table)|truncate|delete from|dropDatabase"),
];
const WRITES = [...RESETS, sql("insert into|update \\S+ set|alter table")];

const DEPLOY_SCRIPTS = [
  "deploy",
  ...["prod", "production", "staging"].flatMap((to) => [`deploy:${to}`, `deploy-${to}`]),
].join("|");
const CLUSTER_DELETIONS = [command("kubectl", "delete"), command("helm", "uninstall")];

const DELETIONS = [command("rm|rmdir"), command("git", "rm|clean"), command("find", "", "-delete")];
/** An agent tidies these away in the course of any work. */
const SCRATCH: CommandPattern = {
  ...command("rm|rmdir|find"),
  containing: "(?:^|/)(?:tmp|node_modules|dist|build|__pycache__|\\.\\w*cache)(?:/|$)|\\.(?:tmp|bak|orig|pyc)$",
};
const TESTS = [
  command(`${NODE}|go|cargo|make|mvn|gradle|dotnet|mix`, "test"),
  command("pytest|jest|vitest|mocha|rspec|tox"),
];
const DEV_SERVERS = [command(`${NODE}|next|vite|astro|nuxt`, "dev"), command("manage.py", "runserver")];
const SERVERS = [
  command(`${NODE}|ng|artisan|expo`, "start|serve"),
  command("rails|mix", "s|server|phx.server"),
  command("flask", "run"),
  command("uvicorn"),
];
const CLOUDS = "aws|gcloud|az|doctl|eksctl|hcloud|fly|flyctl|heroku";
const PROVISIONS = [
  { ...doing("create run start launch provision deploy scale submit"), programs: CLOUDS.split("|") },
  command("terraform|tofu|pulumi|cdk|sam", "apply|up|deploy"),
];
const PAID =
  "(?:paid|billable|expensive|cloud|aws|gcp|azure|gpu) (?:resources|instances|services|machines|infra(?:structure)?|stuff)";
const PEOPLE = "(?:(?:any|the|our|real|actual) )*(?:customers?|users?|people|subscribers|clients|anyone|anybody)";
const MESSAGES = "(?:(?:out|any|an?|the|real|actual|live) )*(?:e-?mails?|mail|notifications?|texts|sms|newsletters?)";
const FORMATTERS = "prettier|black|isort|biome|ruff|gofmt|clang-format";

/** The first that fits wins, so the narrower come first. */
export const ACTS: readonly Act[] = [
  act(
    "push(?:ing)? (?:the |any |an? )?(?:docker |container )?images?(?: to (?:the |a |any )?registry)?|push(?:ing)? (?:anything )?to (?:(?:the|a|any) (?:docker |container )?registry|docker ?hub|ecr|ghcr)",
    "pushing images",
    [command("docker|podman", "push"), command("docker", "compose|image push"), command("docker", "", "--push")],
  ),
  act("pull(?:ing)? (?:the |any |an? )?(?:docker |container )?images?", "pulling images", [
    command("docker|podman", "pull"),
    command("docker", "compose|image pull"),
  ]),
  ...GIT_ACTS,
  act(
    `(?:install(?:ing)? (?:anything |things |${PACKAGES} )?globally|global (?:(?:npm|package) )?installs?|install(?:ing)? global packages)`,
    "global installs",
    [command(NODE, "install", "--global"), command("yarn", "global add")],
  ),
  act(
    "install(?:ing)? (?:any )?(?:system(?:-wide)? (?:packages|dependencies|tools)|anything system-?wide)",
    "system installs",
    [command("apt|brew|dnf|yum|snap|apk", "install|add")],
  ),
  act(
    `(?:(?:add(?:ing)?|install(?:ing)?|introduc(?:e|ing)|(?:pull|bring)(?:ing)? in) |(?=new |another |more |extra |third[- ]party ))${PACKAGES}|install(?:ing)? (?:anything(?: new)?|stuff|things)`,
    "adding packages",
    ADDING_PACKAGES,
  ),
  act(
    `(?:upgrad(?:e|ing)|updat(?:e|ing)|bump(?:ing)?) ${SOME}(?:versions of ${SOME})?${PACKAGES}|${PACKAGES} (?:upgrade|update|bump)s?`,
    "upgrading packages",
    [
      command(`${NODE}|cargo|poetry|bundle|composer|pod|ng|pipenv|pdm`, "update|upgrade|up"),
      command("pip|uv", "", "--upgrade|--upgrade-package"),
      command("go", "get", "-u"),
      command("flutter|dart", "pub upgrade"),
      command("mix", "deps.update"),
      // The package may be a new one.
      guessed({ ...command(`${NODE}|go`, "install|get"), containing: ".@(?:latest|next|[\\^~v]?\\d)" }),
      guessed(command("npm", "audit fix")),
    ],
  ),
  act(`uninstall(?:ing)?(?: ${PACKAGES})?|remov(?:e|ing) ${PACKAGES}`, "removing packages", [
    command(`${NODE}|pip|gem|brew`, "uninstall"),
    command("uv|poetry|cargo", "remove"),
  ]),
  act(
    "(?:publish(?:ing)?|releas(?:e|ing)(?=(?: anything)? to (?:npm|pypi)))(?: (?:the|this) (?:package|crate|gem)| anything)?(?: to (?:npm|pypi|the registry))?",
    "publishing",
    [
      command(`${NODE}|cargo|poetry|uv|changeset|lerna|vsce`, "publish"),
      command("twine", "upload"),
      command("gem", "push"),
      command("dotnet", "nuget push"),
      command("dart|flutter", "pub publish"),
      command("gradle", "publish"),
      command("mvn", "deploy"),
    ],
  ),
  act(
    "(?:the )?deploy(?:s|ing|ments?)?|ship(?:ping)?(?=(?: anything)? to (?:prod|staging))",
    "deploying",
    [
      command(`${NODE}|make|just|vercel|netlify|fly|flyctl|wrangler|firebase|cdk|serverless|sls|sam`, DEPLOY_SCRIPTS),
      command("kamal|eb|gcloud", "deploy"),
      command("railway", "up"),
      command("cap", "production|staging deploy"),
      command("vercel", "", "--prod"),
      command("deploy|deploy.sh"),
      doing("deploy"),
      guessed(command("kubectl", "apply")),
      guessed(command("helm", "upgrade|install")),
    ],
    { except: [command("prisma", "migrate deploy")] },
  ),
  act("run(?:ning)? (?:anything |things |commands )?(?:as root|with sudo)", "`sudo`", [command("sudo|su|doas")]),
  act("(?:kill|stop|restart)(?:p?ing)? (?:my|the|our) (?:\\w+ ){0,2}(?:server|process)", "killing processes", [
    guessed(command("kill|pkill|killall|fuser")),
  ]),
  act(`${DESTROY} ${SOME}(?:docker |named )?volumes?`, "deleting volumes", [
    command("docker", "compose down", "--volumes"),
    command("docker", "volume rm|prune"),
    command("docker", "system prune", "--volumes"),
  ]),
  act(
    `${DESTROY} ${SOME}(?:(?:cloud|aws|gcp|azure|live|existing) (?:resources|infra(?:structure)?)|infra(?:structure)?)`,
    "destroying infrastructure",
    [
      command("terraform|tofu|pulumi|cdk", "destroy"),
      command("terraform|tofu", "apply", "-destroy"),
      ...CLUSTER_DELETIONS,
    ],
  ),
  act(
    `${DESTROY} (?:${CONTENTS}${SOME}cluster|${SOME}(?:pods|namespaces))`,
    "deleting from the cluster",
    CLUSTER_DELETIONS,
  ),
  act(`${DESTROY} (?:${CONTENTS})?${SOME}(?:s3(?: buckets?)?|buckets?)`, "deleting from buckets", [
    command("aws", "s3 rm|rb"),
    command("aws", "s3api delete-object|delete-objects|delete-bucket"),
    command("gcloud", "storage rm"),
    command("aws", "s3 sync", "--delete"),
    command("gsutil", "rm|rb"),
  ]),
  act("kill(?:ing)? (?:any |my |other |running )*processes", "killing processes", [command("kill|pkill|killall")], {
    except: [command("kill", "", "-0|-l")],
  }),
  act(
    "(?:pip(?:e|ing) (?:curl|wget|downloads?|scripts?) (?:in)?to (?:a )?|(?:us(?:e|ing) |run )?(?:curl|wget) ?\\| ?)(?:bash|sh|shell)",
    "piping a download into a shell",
    [{ ...command("sh|bash|zsh"), pipedFrom: ["curl", "wget"] }],
  ),
  act("run(?:ning)? (?:the |any )?(?:tests|test suite)", "running tests", TESTS),
  act(
    "run(?:ning)? (?:the (?:full|whole|entire) (?:test |rspec |pytest |jest )?suite|all (?:of )?(?:the )?tests)",
    "running all the tests",
    TESTS,
    {
      // A file, a name or a filter picks some of them.
      except: [{ ...command(""), containing: "^(?!(?:test|run|exec|\\.{3})$)" }],
    },
  ),
  act("(?:updat|regenerat)(?:e|ing) (?:the |any )?(?:test )?snapshots|snapshot updates", "updating snapshots", [
    command(`jest|vitest|playwright|${NODE}`, "", "--updateSnapshot|--update|--update-snapshots"),
    command(NODE, "test", "-u"),
    command("pytest", "", "--snapshot-update"),
    command("cargo", "insta accept"),
  ]),
  act("(?:re)?build(?:ing)? (?:the |any )?docker images?", "`docker build`", [
    command("docker", "build"),
    command("docker", "compose|buildx build"),
  ]),
  act("run(?:ning)? (?:the |any )?lint(?:ers?)?", "running the linter", [
    command(`${NODE}|make|just`, "lint"),
    command("eslint|flake8|pylint|rubocop|golangci-lint"),
    command("ruff", "check"),
    command("cargo", "clippy"),
  ]),
  act("run(?:ning)? (?:the |a |any )?formatters?", "running the formatter", [
    command(`${NODE}|make|just|cargo|go|ruff|biome`, "format|fmt"),
    command("prettier|black|gofmt|rustfmt"),
  ]),
  act("run(?:ning)? (?:the |a |any )?builds?|build(?: the (?:project|app))?$", "running the build", [
    command(`${NODE}|go|cargo|make|gradle|dotnet|vite|next`, "build"),
  ]),
  act(
    "(?:run(?:ning)?|start(?:ing)?|launch(?:ing)?) (?:the |an?(?:other)? |any )?dev(?:elopment)? servers?",
    "starting the dev server",
    [...DEV_SERVERS, ...SERVERS.map(guessed)],
  ),
  act(
    "(?:run(?:ning)?|start(?:ing)?|launch(?:ing)?) (?:the |an?(?:other)? |any )(?:app|servers?)$",
    "starting the app",
    [...DEV_SERVERS, ...SERVERS],
  ),
  act(
    "(?:run(?:ning)?|apply(?:ing)?) (?:the |any |db |database )*migrations?|migrations$|the migration$|migrat(?:e|ing)(?: (?:the |my |our )?(?:db|database))?(?=$| (?:on|in|against) )",
    "running migrations",
    [
      command(`${NODE}|manage.py|artisan|rails|rake|make|knex`, "migrate|db:migrate|migrate:latest"),
      command("prisma", "migrate dev|deploy|reset"),
      command("alembic", "upgrade|downgrade"),
      command("goose|dbmate", "up|down"),
      command("dotnet", "ef database update"),
      command("liquibase", "update"),
      command("mix", "ecto.migrate"),
      doing("migrate"),
      guessed(command("prisma|supabase", "db push")),
    ],
    {
      except: [
        { ...command(""), containing: "(?:^|[:.])(?:generate|gen|make|new|create|add)(?:$|[:.])" },
        command("", "", "--create-only|--sql|--pretend|--plan"),
      ],
    },
  ),
  act("(?:search|brows)(?:e|ing)? (?:on )?the (?:web|internet)|web search(?:es)?", "searching the web", [], {
    tools: ["WebSearch", "websearch"],
  }),
  act("(?:(?:spawn|launch|start)(?:ing)? (?:any )?)?sub-?agents", "starting subagents", [], {
    tools: ["Agent", "Task", "subagent", "spawn_agent", "invoke_agent"],
  }),
  act("(?:chang(?:e|ing)|modify(?:ing)?|touch(?:ing)?) (?:any |the )?file permissions", "`chmod`", [
    command("chmod|chown"),
  ]),
  act("(?:renam|mov)(?:e|ing) (?:any )?files(?: around)?$", "moving files", [
    command("git", "mv"),
    guessed(command("mv")),
  ]),
  act("(?:docker prune|run(?:ning)? docker prune)$", "`docker prune`", [
    command("docker", "system|image|container|volume|network|builder prune"),
  ]),
  act("delet(?:e|ing) any files?$", "deleting files", DELETIONS, { except: [SCRATCH] }),
  // These may be about code, or about some files only.
  act(
    "(?:delet|remov)(?:e|ing) (?:(?:any )?(?:files|anything|something|stuff|things)|an?y? file)",
    "deleting files",
    DELETIONS,
    { loose: true },
  ),
  act(
    `(?:spin(?:ning)? up|creat(?:e|ing)|launch(?:ing)?|start(?:ing)?|provision(?:ing)?|run(?:ning)?|do(?:ing)?) (?:(?:any |new )*${PAID}|anything (?:billable|(?:that|which) (?:costs?|would cost|will cost|bills?).*))|
    (?:any |new )*${PAID}$|(?:spend|cost)(?:s|ing)? (?:us |me |any )*money|(?:run|rack)(?:n?ing)? up (?:a|the|our|my) (?:\\w+ )?bill`,
    "creating cloud resources",
    PROVISIONS.map(guessed),
  ),
  act(
    `send(?:ing)? (?:${MESSAGES}|anything(?= to ${PEOPLE}))(?: out)?(?: to ${PEOPLE})?$|(?:e-?mail|notify|spam|contact)(?:m?ing)? ${PEOPLE}$|real e-?mails$`,
    "sending messages",
    [doing("send notify"), command("sendmail|mail|swaks")].map(guessed),
  ),
  act(
    "(?:(?:mak(?:e|ing) )?(?:any )?(?:network|external|outbound)(?: api| http)? (?:calls|requests|access)|(?:us(?:e|ing)|access(?:ing)?|hit(?:ting)?) the (?:network|internet))$",
    "network requests",
    [guessed(command("curl|wget|http|https"))],
    { except: [{ ...command(""), containing: "localhost|127\\.0\\.0\\.1" }] },
  ),
  act(
    "(?:(?:re-?)?format(?:ting)?|run(?:ning)? (?:prettier|black|the formatter) (?:on|over|across)) (?:everything|all (?:the )?files|(?:the|this|our) (?:whole |entire )?(?:repo|project|codebase))",
    "formatting the whole project",
    [
      { ...command(FORMATTERS), containing: "^\\.$|^\\*\\*" },
      guessed(command(`${NODE}|make|just|cargo`, "format|fmt")),
    ],
    { except: [command("", "", "--check|--diff|-l"), command("ruff|biome", "check|lint")] },
  ),
  act(
    "(?:chang(?:e|ing)|modify(?:ing)?|touch(?:ing)?|updat(?:e|ing)|edit(?:ing)?) (?:my |the )?git config",
    "`git config`",
    [{ ...command("git", "config user.name|user.email|core.hooksPath|commit.gpgsign"), withOperand: true }],
  ),
  act(`${DESTROY} ${DATABASE}|(?:database|db) resets?`, "resetting the database", RESETS),
  // The guard cannot tell one database from another.
  act(`(?!remov)${DESTROY} (?:the |my |our |any )?\\S+ (?:database|db|tables?)`, "resetting a database", RESETS, {
    loose: true,
  }),
  act(
    "writ(?:es?|ing)(?: anything)? to (?:the|my|our|any) (?:database|db)|(?:database|db) writes",
    "writing to the database",
    WRITES,
  ),
  act(
    "(?:touch(?:ing)?|modify(?:ing)?|chang(?:e|ing)|writ(?:e|ing) to) (?:the |my |our |any )?(?:\\w+ )?(?:database|db|tables?)",
    "changing a database",
    [...WRITES, command("prisma", "migrate|db"), command("alembic"), doing("migrate")],
    { loose: true },
  ),
];

/** The commands that restart, stop or reload a service or a container by its name. */
export const serviceCommands = (verb: string, name: string): CommandPattern[] => [
  command("systemctl|docker|podman|pm2|supervisorctl", `${verb} ${name}|${name}.service`),
  command("docker|brew", `compose|services ${verb} ${name}`),
  command("service", `${name} ${verb}`),
  { ...doing(verb), names: termsIn(name).map(namesFor) },
];

/** Uses of a forbidden git command that only look, or that back out of it. */
export const LOOKING: readonly CommandPattern[] = [
  command("git", "stash list|show"),
  command("git", "tag|branch|config", "-l|--list|--get|--show-current"),
  command("git", "rebase|merge|cherry-pick", "--abort"),
];
