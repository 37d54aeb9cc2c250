import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { afterAll } from "vitest";

// Heldover finds transcripts and edits settings under HOME, so no test may see the real one, or the variables that point into it.
const KEPT = /^(PATH|CI|TMPDIR|NODE_ENV|VITEST.*|HELDOVER_TEST_.*)$/;
for (const name of Object.keys(process.env)) if (!KEPT.test(name)) delete process.env[name];
const home = realpathSync(mkdtempSync(join(tmpdir(), "heldover-home-")));
process.env.HOME = home;
afterAll(() => rmSync(home, { recursive: true, force: true }));

fc.configureGlobal({ seed: Number(process.env.HELDOVER_TEST_SEED ?? 1) });
