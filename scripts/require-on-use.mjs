import { isBuiltin } from "node:module";

const PREFIX = "\0require-on-use:";

/**
 * A bundler plugin for a CommonJS bundle. The bundler would require all of Node's modules, and those that match
 * `outside`, on its first lines, whichever command runs. Each is wrapped instead, so that it loads with its first user.
 */
export const requireOnUse = (outside) => ({
  name: "require-on-use",
  resolveId: {
    order: "pre",
    handler(id, importer) {
      if (importer?.startsWith(PREFIX)) return { id, external: true };
      return isBuiltin(id) || outside.test(id) ? `${PREFIX}${id}.cjs` : null;
    },
  },
  load: (id) =>
    id.startsWith(PREFIX) ? `module.exports = require("${id.slice(PREFIX.length, -".cjs".length)}");` : null,
});
