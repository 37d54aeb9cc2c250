import { neutralise } from "../text/neutralise.js";

/** Work that is over sooner than this needs no sign of life. */
const QUIET_MS = 700;
const REDRAW_MS = 100;

/** One line on a terminal that shows how far a long read has come. Elsewhere it shows nothing. */
export function progressLine(label: string): { update(bytes: number, total?: number): void; clear(): void } {
  let next = performance.now() + QUIET_MS;
  let shown = false;
  return {
    update(bytes, total) {
      if (!process.stderr.isTTY || performance.now() < next) return;
      next = performance.now() + REDRAW_MS;
      shown = true;
      const far = total ? `${Math.min(100, Math.floor((100 * bytes) / total))}%` : `${Math.round(bytes / 1e6)} MB`;
      process.stderr.write(`\r\u001b[K${neutralise(label).slice(0, 60)} ${far}`);
    },
    clear() {
      if (shown) process.stderr.write("\r\u001b[K");
      shown = false;
    },
  };
}
