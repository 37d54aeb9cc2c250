import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

const CLI = fileURLToPath(new URL("../../dist/cli.js", import.meta.url));

export const CHROMIUM =
  process.env.HELDOVER_TEST_CHROMIUM ??
  process.env.PATH.split(delimiter)
    .flatMap((directory) => ["chromium", "chromium-browser", "google-chrome"].map((name) => join(directory, name)))
    .find((path) => existsSync(path));

export const launchBrowser = () => chromium.launch({ executablePath: CHROMIUM, args: ["--disable-gpu"] });

export type Inspector = Awaited<ReturnType<typeof startInspector>>;

/** Starts the built `heldover ui` in an emptied environment, and gives the address that it prints. */
export async function startInspector(args, { cwd = process.env.HOME } = {}) {
  const child = spawn(process.execPath, [CLI, "ui", ...args], {
    cwd,
    env: { PATH: process.env.PATH, HOME: process.env.HOME },
  });
  let stderr = "";
  child.stderr.on("data", (text) => (stderr += text));
  const closed = once(child, "close");
  const failed = closed.then(() => [undefined]);
  const [url] = await Promise.race([once(createInterface(child.stdout), "line"), failed]);
  if (!url) throw new Error(`heldover ui did not start: ${stderr}`);
  return {
    url,
    origin: new URL(url).origin,
    token: new URLSearchParams(new URL(url).hash.slice(1)).get("token"),
    async stop() {
      child.kill();
      return (await closed)[0];
    },
  };
}
