import { chromium } from "playwright-core";
import { CLI } from "../cli.js";
import { onPath } from "../needs.js";
import { listening } from "../server-process.js";

export const CHROMIUM =
  process.env.HELDOVER_TEST_CHROMIUM ?? ["chromium", "chromium-browser", "google-chrome"].map(onPath).find(Boolean);

export const launchBrowser = () => chromium.launch({ executablePath: CHROMIUM, args: ["--disable-gpu"] });

export type Inspector = Awaited<ReturnType<typeof startInspector>>;

/** Starts the built `heldover ui` in an emptied environment, and gives the address that it prints. */
export async function startInspector(args, options = {}) {
  const { url, stop } = await listening([CLI, "ui", ...args], options);
  const { origin, hash } = new URL(url);
  return { url, origin, token: new URLSearchParams(hash.slice(1)).get("token"), stop };
}
