import { Command, CommanderError } from "commander";
import manifest from "../../package.json" with { type: "json" };
import { HeldoverError } from "../error.js";
import { warn } from "./output.js";

/** Each file in `commands/` is one command, named after it. */
const commands = import.meta.glob<{ define(command: Command): void }>(["./commands/*.ts", "!**/*.test.ts"]);

async function program(wanted: string | undefined): Promise<Command> {
  const root = new Command("heldover")
    .description("Carries an agent's rules, evidence and state across compactions, restarts and handovers.")
    .version(manifest.version)
    .exitOverride()
    .configureOutput({ outputError: (text) => warn(text.replace(/^error: /, "").trimEnd()) });
  const all = Object.entries(commands).map(([path, load]) => ({ name: path.slice("./commands/".length, -3), load }));
  const named = all.filter(({ name }) => name === wanted);
  for (const { name, load } of named.length > 0 ? named : all) (await load()).define(root.command(name));
  return root;
}

/** Exit 0: fine. Exit 1: a check found something. Exit 2: bad usage or input. */
export async function run(args: readonly string[]): Promise<void> {
  process.stdout.on("error", (error: NodeJS.ErrnoException) => {
    // A reader that has seen enough, such as `head`, closes the pipe.
    if (error.code !== "EPIPE") warn(`could not write the output: ${error.message}`);
    process.exit(error.code === "EPIPE" ? process.exitCode : 2);
  });
  try {
    await (await program(args[0])).parseAsync(args, { from: "user" });
  } catch (error) {
    if (error instanceof CommanderError) {
      process.exitCode = error.exitCode === 0 ? 0 : 2;
      return;
    }
    process.exitCode = 2;
    if (error instanceof HeldoverError) warn(error.message);
    else if (process.env.HELDOVER_DEBUG) console.error(error);
    else warn(`${error instanceof Error ? error.message : error}\nSet HELDOVER_DEBUG=1 to see where this came from.`);
  }
}
