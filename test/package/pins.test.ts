// What users may rely on, as files that a reviewer can read. After a change that is meant, `npm run pin` rewrites them.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { program } from "../../src/cli/program.js";
import { PARTS } from "../../src/ledger/store/open.js";
import { CLOSING, LABELS, LEFT_OUT, NO_SOURCE, OPENING, SECTIONS } from "../../src/record/rounds/layout.js";
import { openApi } from "../../src/server/openapi.js";
import { compile, hasTypes, ROOT, SUBPATHS } from "./built.js";
import { documentedNames, memberTypes, namesIn } from "./documented-types.js";

const pinned = (name, lines) => expect(`${lines.join("\n")}\n`).toMatchFileSnapshot(`pins/${name}.txt`);
const indented = (lines) => lines.map((line) => `  ${line}`);

test.runIf(hasTypes())("the exports and their types", async () => {
  const compiled = compile({ [join(ROOT, "all.ts")]: SUBPATHS.map((name) => `import "${name}";`).join("") });
  const checker = compiled.getTypeChecker();
  const exportsOf = ({ moduleSpecifier }) => checker.getExportsOfModule(checker.getSymbolAtLocation(moduleSpecifier));
  const listed = [];
  const exported = [];
  for (const statement of compiled.getSourceFile(join(ROOT, "all.ts")).statements) {
    const subpath = statement.moduleSpecifier.text;
    const values = await import(join(ROOT, `dist/${subpath.split("/")[1] ?? "index"}.js`));
    const names = exportsOf(statement).map(({ name }) => (name in values ? name : `type ${name}`));
    listed.push(subpath, ...indented(names.sort()));
    for (const each of exportsOf(statement)) exported.push({ name: each.name, symbol: checker.getAliasedSymbol(each) });
  }
  await pinned("exports", listed);

  // `npm run pin` writes down the members that the docs show. From then on each must stay, whatever the docs say.
  const file = join(ROOT, "test/package/pins/documented-types.txt");
  if (process.env.HELDOVER_TEST_PIN) {
    const members = [...memberTypes(checker, exported, documentedNames())];
    writeFileSync(
      file,
      members
        .map(([path, types]) => `${path}: ${[...types].sort().join(" | ")}\n`)
        .sort()
        .join(""),
    );
  }
  const promised = readFileSync(file, "utf8").trim();
  const today = memberTypes(checker, exported, namesIn(promised));
  const broken = promised.split("\n").filter((line) => {
    const [path, types] = line.split(": ");
    return types.split(" | ").some((type) => !today.get(path)?.has(type));
  });
  expect(broken).toEqual([]);
});

test("the commands and their flags", async () => {
  const withValues = (text, { argChoices, defaultValue }) =>
    [text, argChoices?.join("|"), defaultValue !== undefined && `= ${JSON.stringify(defaultValue)}`]
      .filter(Boolean)
      .join(" ");
  const argumentText = (each) =>
    `${each.required ? "<" : "["}${each.name()}${each.variadic ? "..." : ""}${each.required ? ">" : "]"}`;
  const linesOf = (command, path) => [
    [path, ...command.registeredArguments.map((each) => withValues(argumentText(each), each))].join(" "),
    ...indented(command.options.map((option) => withValues(option.flags, option)).sort()),
    ...command.commands.flatMap((inner) => linesOf(inner, `${path} ${inner.name()}`)),
  ];
  const root = await program();
  // The order of the help is no promise.
  root.commands.sort((a, b) => a.name().localeCompare(b.name()));
  await pinned("commands", linesOf(root, "heldover"));
});

test("the server's routes", async () => {
  const { paths, components } = openApi();
  const nameOf = ({ $ref }) => $ref.split("/").at(-1);
  function shape(schema) {
    if (schema.$ref) return nameOf(schema);
    if (schema.items) return `${shape(schema.items)}[]`;
    if (schema.properties) {
      const field = ([name, inner]) => `${name}${schema.required?.includes(name) ? "" : "?"}: ${shape(inner)}`;
      return `{ ${Object.entries(schema.properties).map(field).join(", ")} }`;
    }
    const literals = "const" in schema ? [schema.const] : schema.enum;
    const choices = (schema.anyOf ?? schema.oneOf)?.map(shape) ?? literals?.map((value) => JSON.stringify(value));
    return choices?.length > 1 ? `(${choices.join(" | ")})` : (choices?.[0] ?? schema.type ?? "any");
  }
  const bodies = (label, content = {}) =>
    Object.entries(content).map(
      ([type, { schema }]) => `${label} ${type === "application/json" ? shape(schema) : type}`,
    );
  const routes = Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods).flatMap(([method, { parameters, requestBody, responses }]) => [
      `${method.toUpperCase()} ${path}`,
      ...indented([
        ...parameters.filter((each) => !each.$ref).map((each) => `${each.in} ${each.name}`),
        ...bodies("takes", requestBody?.content),
        ...bodies("gives", responses[200].content),
      ]),
    ]),
  );
  const named = Object.entries(components.schemas).map(([name, schema]) => `${name} = ${shape(schema)}`);
  await pinned("routes", [...routes, "", ...named.sort()]);
});

test("the handoff's fixed words", async () => {
  const headings = Object.values(SECTIONS).map((title) => `## ${title}`);
  await pinned("handoff", [
    OPENING,
    ...headings,
    ...[NO_SOURCE, ...Object.values({ ...LABELS, ...LEFT_OUT })].map((label) => JSON.stringify(label)),
    CLOSING,
  ]);
});

test.each(["sqlite", "postgres"])("the ledger's migrations in %s", async (dialect) => {
  await pinned(
    `ledger-${dialect}`,
    PARTS.flatMap(({ name, migrations }) =>
      migrations.map((each, n) => `-- ${name} ${n + 1}\n${each[dialect].trim()}\n`),
    ),
  );
});
