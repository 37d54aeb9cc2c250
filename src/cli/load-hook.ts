// Each `import` would be one more round of the module loader, on the path that a host waits for.
const { getBuiltinModule } = process;
const { mkdirSync, readFileSync, renameSync, statSync, writeFileSync } = getBuiltinModule("node:fs");

type Hook = typeof import("./hook-process.js");

/**
 * Loads the hook's own bundle (see tsdown.config.ts). Compiling it takes longer than running it, so V8's compiled code
 * is kept between runs, as `module.enableCompileCache` would do if Node 20 had it.
 */
export function loadHook(): Hook & { keepCode(): void } {
  const { dirname, join } = getBuiltinModule("node:path");
  const file = join(import.meta.dirname, "hook", "hook.cjs");
  const cacheHome = process.env.XDG_CACHE_HOME || join(getBuiltinModule("node:os").homedir(), ".cache");
  const cache = join(cacheHome, "heldover", `hook-${process.version}-${process.arch}`);
  // V8 tells sources apart by their length alone.
  const identity = Buffer.from(`${file} ${statSync(file).ctimeMs}\n`);
  let cachedData: Buffer | undefined;
  try {
    const kept = readFileSync(cache);
    if (identity.equals(kept.subarray(0, identity.length))) cachedData = kept.subarray(identity.length);
  } catch {
    // The first run makes it.
  }
  const source = `(function (exports, require, __filename) {${readFileSync(file, "utf8")}\n})`;
  const script = new (getBuiltinModule("node:vm").Script)(source, { filename: file, cachedData });
  const exports = {} as Hook;
  script.runInThisContext()(exports, getBuiltinModule("node:module").createRequire(file), file);

  function keepCode(): void {
    if (script.cachedDataRejected === false) return;
    try {
      mkdirSync(dirname(cache), { recursive: true, mode: 0o700 });
      writeFileSync(`${cache}.${process.pid}`, Buffer.concat([identity, script.createCachedData()]));
      renameSync(`${cache}.${process.pid}`, cache);
    } catch {
      // Without it the hook is slower, and no less right.
    }
  }
  return { ...exports, keepCode };
}
