// The built package, as its users' tools see it.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import ts from "typescript";
import manifest from "../../package.json" with { type: "json" };
import { has } from "../needs.js";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));

export const SUBPATHS = Object.keys(manifest.exports)
  .filter((path) => !path.endsWith(".json"))
  .map((path) => `heldover${path.slice(1)}`);

export const hasTypes = () => has("a build with types", existsSync(join(ROOT, "dist/index.d.ts")));

const STRICT = {
  strict: true,
  noEmit: true,
  target: ts.ScriptTarget.ES2023,
  module: ts.ModuleKind.NodeNext,
  moduleDetection: ts.ModuleDetectionKind.Force,
  types: ["node"],
  typeRoots: [join(ROOT, "node_modules/@types")],
};

/** Compiles `modules`, a map from a path to its text. The path decides what an import finds, and need not exist. */
export function compile(modules) {
  const host = ts.createCompilerHost(STRICT);
  host.readFile = (path) => modules[path] ?? ts.sys.readFile(path);
  return ts.createProgram(Object.keys(modules), STRICT, host);
}

export const isOurs = ({ fileName }) => !/node_modules\/(?!heldover\/dist\/)/.test(fileName);

/** The errors in `modules` and in our declarations, but not in other packages'. */
export function typeErrors(modules) {
  const program = compile(modules);
  return program
    .getSourceFiles()
    .filter(isOurs)
    .flatMap((file) => [...program.getSyntacticDiagnostics(file), ...program.getSemanticDiagnostics(file)])
    .map(({ file, start, messageText }) => {
      const line = file.getLineAndCharacterOfPosition(start).line + 1;
      return `${file.fileName.replace(ROOT, "")}:${line}: ${ts.flattenDiagnosticMessageText(messageText, " ")}`;
    });
}
