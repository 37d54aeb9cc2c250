// Eight processes on one new ledger, killed with SIGKILL at random moments. It fails if anything is lost or repeated.
import { join } from "node:path";
import { killRepeatedly } from "../test/crash.js";
import { startPostgres } from "../test/postgres-server.js";
import { setting } from "./measure.js";

const kills = setting("KILLS", 200);
const server = setting("STORES") === "postgres" ? await startPostgres({ durable: true }) : undefined;
try {
  const result = await killRepeatedly((await server?.create()) ?? join(process.env.HOME, "ledger.db"), kills);
  const wal = server ? "" : `${(result.largestWal / 1e6).toFixed(1)} MB`;
  const cells = [
    server ? "PostgreSQL" : "SQLite",
    kills,
    result.acknowledged,
    result.redelivered,
    result.toReview,
    wal,
  ];
  console.log(
    "| Store | Kills | Commits acknowledged, all kept | Sent again under their key | Sent to review | Largest WAL |",
  );
  console.log(`|---|---|---|---|---|---|\n| ${cells.join(" | ")} |`);
} finally {
  await server?.stop();
}
