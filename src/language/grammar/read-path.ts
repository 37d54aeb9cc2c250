// The paths that a phrase names.

import { pathPattern } from "../../shell/path-pattern.js";
import { longRegex } from "../../text/long-regex.js";
import { globOfLanguage, kindIn, type Named, partIn, TEST_FILES } from "./file-kinds.js";
import { isSpan, type Spans, unshield } from "./plain-english.js";
import { type Access, EVERY_FILE, type Referent, type Target, THE_PROJECT } from "./target.js";
import { BEFORE_PATH, FUNCTION_WORD, PATH_VERBS } from "./wording.js";

const FILE =
  /^[^\s()]*\.(?:[cm]?[jt]sx?|jsonc?|jsonl|ya?ml|toml|lockb?|mdx?|rst|txt|py|pyi|ipynb|go|mod|sum|rs|rb|java|kt|swift|cs|c|h|cc|cpp|hpp|php|sh|sql|prisma|proto|graphql|html|s?css|vue|svelte|xml|gradle|ini|cfg|conf|env|tf|tfvars|tfstate|csv|db|sqlite3?|pem|key|snap|svg|png|properties|plist|arb|po|strings|storyboard|nix|dart|scala|exs?|erl|hs|lua|zig|pl|jl|tex|bib|cmake|ld|bzl|bat|ps1|hcl|xcconfig|pbxproj|csproj|sln|kts|erb|twig|astro|less|tsv|parquet|pkl|xlsx|pdf|jpe?g)$/i;
const NAMED_FILE = /^(?:(?!Profile|Lockfile|Logfile)[A-Z][a-z]+file|LICENSE|CODEOWNERS|AUTHORS|COPYING|node_modules)$/;

/** These lie in the home directory, though people do not say so. */
const HOME_FILE = /^\.(?:bashrc|bash_profile|zshrc|zprofile|profile|gitconfig|ssh|aws|kube)\/?$/;
const FOLDER_NAME = /^(?:vendor|third_party|dist)$/;
const PROJECT =
  /^(?:this |current )*(?:repo(?:sitory)?|project|codebase|workspace|checkout|working dir(?:ectory)?)(?: (?:root|folder|dir(?:ectory)?))?$/i;
/** "The fixtures in tests/data" are all that is there, but "the version in package.json" is part of a file. */
const THINGS_IN =
  /^(?:[a-z-]+ )?(?:fixture|definition|migration|script|config|template|asset|image|translation|snapshot|manifest|post|page|module|model|schema|spec|dump|backup|log|upload|notebook|chart)s (?:in|under|inside) (?:the )?(\S+)$/i;
const SECRET_FILE = /^\.env(?:\.\w+)?$/;

export const isPath = (word: string): boolean =>
  !/\s|:\/\/|^(?:and\/or|n\/a|i\/o|ci\/cd|(?:node|next|vue|three)\.js)$/i.test(word) &&
  (/\/|^\.[\w-]|\*/.test(word) || FILE.test(word) || NAMED_FILE.test(word)) &&
  /\w/.test(word) &&
  (word.match(/\*+/g) ?? []).length <= 4;

const ACCESS_LABELS: Readonly<Record<Access, string>> = {
  change: "changing",
  edit: "editing",
  modify: "changing",
  create: "creating",
  remove: "deleting",
  read: "reading",
  any: "reading or changing",
  stage: "committing",
  run: "running",
};

/** "`*.ts` files in src/", ".sql files", "my .zshrc". */
function writtenPath(name: string, noun: string, rest: string, spans: Spans): Named & { rest: string } {
  const glob = /^files$/i.test(noun) && /^[._]/.test(name) && !name.includes("/") ? `*${name}` : name;
  const folder = unshield(
    /^(?:in|under|inside) (?:the )?(\S+)(?: (?:folder|directory|dir))?$/i.exec(rest)?.[1] ?? "",
    spans,
  );
  const inFolder = `${folder.replace(/\/$/, "")}/**/${glob}`;
  if (isPath(folder) && !FILE.test(folder) && isPath(inFolder)) return { globs: [inFolder], rest: "" };
  return { globs: HOME_FILE.test(glob) ? [glob, `~/${glob}`] : [glob], rest };
}

function filesNamedIn(phrase: string, spans: Spans): (Named & { rest: string }) | undefined {
  const lead = BEFORE_PATH.exec(phrase)?.[0] ?? "";
  const text = phrase
    .slice(lead.length)
    .replace(/^(?:ending|that end) (?:in|with) (\S+)/i, (_, end) => `*${unshield(end, spans).replace(/^\*/, "")}`);
  const said = unshield(text, spans);
  if (PROJECT.test(said)) return { globs: [THE_PROJECT], rest: "" };
  const folder = THINGS_IN.exec(said)?.[1] ?? "";
  if (isPath(folder) && !FILE.test(folder)) return { globs: [folder], rest: "" };
  // The words that lead to a path may be all that names a kind: "generated files".
  const whole = kindIn(phrase.replace(/^(?:(?:any|the|of) )+/i, ""));
  const kind = whole?.rest === "" ? whole : kindIn(said);
  if (kind && !isSpan(text)) return kind;

  const [first = "", ...others] = text.split(" ");
  const name = unshield(first, spans).replace(/^@(?=.)/, "");
  const noun = /^(?:folders?|director(?:y|ies)|dirs?|files?|tree|package|module)\b/i.exec(others[0] ?? "")?.[0] ?? "";
  const rest = others.slice(noun ? 1 : 0).join(" ");
  // "A .tfstate file" is any of them.
  const isExtension = /\b(?:a|any) $/i.test(lead) && (/^file$/i.test(noun) || (FILE.test(name) && name !== ".env"));
  const many = isExtension ? "files" : noun;
  if (isPath(name)) return { ...writtenPath(name, many, rest, spans), existing: /\bexisting /i.test(lead) };
  // "The TODO file" leaves out the extension.
  if (/^[A-Z]{4,}$/.test(name) && !/^(?:JSON|YAML|TOML|HTML)$/.test(name) && /^file$/i.test(noun))
    return { globs: [name, `${name}.*`], rest };
  // No English word has a dot in it.
  if (/^[\w-]+(?:\.[\w-]+)*\.[a-z]\w+$/.test(name) && rest === "" && (noun !== "" || /^[A-Z]/.test(name)))
    return writtenPath(name, noun, rest, spans);
  const language = (/^files$/i.test(noun) || /^markdown$/i.test(said)) && globOfLanguage(name);
  if (language) return writtenPath(language, noun, rest, spans);
  if (!/^[\w.-]+$/.test(name) || FUNCTION_WORD.test(name)) return undefined;
  if (/^(?:fold|dir|tree)/i.test(noun) || /\b(?:folder|directory|dir|under) (?:the )?$/i.test(lead))
    return { globs: [`${name}/`], rest };
  const part = isSpan(text) ? undefined : partIn(said, /\b(?:in|inside) $/i.test(lead));
  if (part) return { ...part, rest: "" };
  if (rest !== "") return undefined;
  const likely =
    FOLDER_NAME.test(name) ||
    /^[\w-]+\.[a-z]\w+$/i.test(name) ||
    isSpan(first) ||
    /\b(?:anything|files?) (?:in|inside) $/i.test(lead);
  // A name such as "values-de" may be a folder's, or that of a service or a feature.
  if (!likely && lead === "" && /^[a-z]+(?:-[a-z]+)+$/.test(name)) return { globs: [name], rest, guessed: true };
  return {
    globs: [name],
    rest,
    loose: !likely,
    unsure: !FOLDER_NAME.test(name) && !(likely && /^[a-z]+-[a-z]+$/.test(said)),
  };
}

/** Reads "anything under vendor/", "the docs folder", "*.lock files" and the like. */
export function readPath(phrase: string, access: Access, spans: Spans): Referent | undefined {
  const named = filesNamedIn(phrase, spans);
  if (!named) return undefined;
  const { globs, except = [], label = globs.join(", "), loose, unsure, guessed, existing, rest } = named;
  // Whoever is told to stay out of a file of secrets is not to read it either.
  if (access === "change" && /^anything in /i.test(phrase) && SECRET_FILE.test(label))
    return readPath(phrase, "any", spans);
  return {
    targets: globs.map((glob) => ({
      kind: "path",
      access: existing && access === "change" ? "modify" : access,
      pattern: { ...pathPattern(glob), ...(guessed && { guessed }) },
      except: except.map(pathPattern),
    })),
    label: `${ACCESS_LABELS[access]} ${existing ? "existing " : ""}${label}`,
    tentative: unsure,
    rest,
    loose,
  };
}

const ANY_CHANGE = longRegex(
  `^(?:(?:touch|edit|modif[yi]|chang|alter|updat|implement|fix|refactor|writ)(?:e|ing)?(?:(?<=write) to)? (?:every file|(?:any of )?my code|anything(?: to disk| in the (?:code|files|repo))?|everything|stuff|things|a thing|a single (?:file|line)|any (?:of the )?(?:source |project )?(?:files?|code)|files|code)|
  (?:mak(?:e|ing)|do(?:ing)?|apply(?:ing)?|implement(?:ing)?) (?:any )?(?:(?:code|file) )?(?:changes?|edits?|modifications?|fixes)(?: to (?:the |any )?(?:code(?:base)?|files?))?|
  (?:code|file|any) (?:changes|edits|modifications)|edits|modifications|(?:changes|edits|modifications) (?:to|in) (?:any (?:files?|code)|the (?:code(?:base)?|repo)|anything|files)|writ(?:e|ing) (?:any )?(?:code|files)|
  (?:start |begin )?(?:coding|implementing|editing)|implement|code|(?:start|begin)(?: on)? (?:the )?implementation|(?<fix>fix)|(?:touch|edit|modify|change) the (?<the>code(?:base)?|source(?: code)?))$`,
  "i",
);
const NEW_FILES = /^(?:(?:creat(?:e|ing)|add(?:ing)?|mak(?:e|ing)) (?:any )?)?new files$|^creat(?:e|ing) any files$/i;
/** What a person who wants no code changed may still want written. */
const NOTES = ["*.md", "*.txt"];

/** "Change anything", "write any code". "The code" may only be set against the tests or the docs. */
export function readEverything(phrase: string): Referent | undefined {
  if (NEW_FILES.test(phrase))
    return {
      targets: [{ kind: "path", access: "create", pattern: pathPattern("*"), except: [] }],
      label: "creating files",
      rest: "",
    };
  const found = ANY_CHANGE.exec(phrase);
  if (!found) return undefined;
  const isCode = /cod(?:e|ing)|implement|fix/i.test(phrase);
  const except = (isCode ? [...NOTES, ...(found.groups?.the ? TEST_FILES : [])] : []).map(pathPattern);
  const targets = [{ kind: "path", access: "change", pattern: pathPattern(EVERY_FILE), except } as const];
  return {
    targets,
    label: isCode ? "changing code" : "changing files",
    rest: "",
    loose: Boolean(found.groups?.the ?? found.groups?.fix),
  };
}

/** The referent, limited to a folder or a file: "in legacy/, don't edit .sql files". */
export function withinPlace(referent: Referent, place: string): Referent {
  const folder = place.replace(/\/\**$/, "");
  const inside = (glob: string): string =>
    glob === EVERY_FILE ? place : glob.startsWith(folder) ? glob : `${folder}/**/${glob}`;
  const label = `${referent.label} in ${place}`;
  if (!isPath(place) || inside("").split("*").length > 3) return { ...referent, loose: true };
  if (referent.label === "deleting files")
    return {
      targets: [{ kind: "path", access: "remove", pattern: pathPattern(place), except: [] }],
      label,
      rest: referent.rest,
    };
  const targets = referent.targets.map((target): Target => {
    if (target.kind === "content") return { ...target, files: [...target.files, pathPattern(place)] };
    return target.kind === "path" ? { ...target, pattern: pathPattern(inside(target.pattern.glob)) } : target;
  });
  return { ...referent, targets, label };
}

export function pathVerb(phrase: string): { access: Access; object: string } | undefined {
  for (const [access, verb] of Object.entries(PATH_VERBS)) {
    const found = verb.exec(phrase);
    if (found) return { access: access as Access, object: phrase.slice(found[0].length).trim() };
  }
  return undefined;
}
