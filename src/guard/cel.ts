import type { CelInput } from "@bufbuild/cel";
import type { Reach } from "./match.js";

const VARIABLES = ["tool", "input", "commands", "reads", "writes", "branch"];
const TYPE_NAMES = ["int", "uint", "double", "string", "bool", "bytes", "list", "map", "type", "null_type"];

/** A misspelt variable would make a check that never applies, so it is refused when the check is loaded. */
function unknownName(expression: unknown, variables: readonly string[]): string | undefined {
  const used: string[] = [];
  const known = new Set([...variables, ...TYPE_NAMES]);
  JSON.stringify(expression, (key, value) => {
    if (value?.case === "identExpr") used.push(value.value.name);
    if (key === "iterVar" || key === "iterVar2" || key === "accuVar") known.add(value);
    return typeof value === "bigint" ? undefined : value;
  });
  return used.find((name) => !known.has(name));
}

/** Gives a function that works the expression out. It returns a CEL error where that cannot be done. */
export async function compileCel(source: string, variables: readonly string[]) {
  const { celEnv, parse, plan } = await import("@bufbuild/cel");
  const { strings } = await import("@bufbuild/cel/ext");
  const parsed = parse(source);
  const unknown = unknownName(parsed.expr, variables);
  if (unknown) throw new Error(`it has no variable "${unknown}". There are ${variables.join(", ")}.`);
  return plan(celEnv({ funcs: strings }), parsed);
}

/** Applies when the expression is true. One that cannot be worked out applies too, unless it only lacks a field. */
export async function celCondition(source: string): Promise<(reach: Reach) => string | undefined> {
  const { isCelError } = await import("@bufbuild/cel");
  const evaluate = await compileCel(source, VARIABLES);
  return ({ call, runs, paths, place }) => {
    const result = evaluate({
      tool: call.tool,
      input: JSON.parse(JSON.stringify(call.input ?? {})) as CelInput,
      commands: runs.map(({ command }) => ({ program: command.program, args: [...command.args], cwd: command.cwd })),
      reads: [...paths.read],
      writes: [...paths.change],
      branch: place.gitBranch ?? "",
    });
    // An amount sent as "9000" must not slip under a ceiling because text cannot be compared with a number.
    if (isCelError(result))
      return /not found|no such key|out of (?:bounds|range)/i.test(result.message)
        ? undefined
        : `${call.tool} (${result.message})`;
    return result === true ? call.tool : undefined;
  };
}
