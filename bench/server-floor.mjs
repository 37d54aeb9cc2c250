// The least that could serve a commit: Node's HTTP server and the library, with no token, routing, limits or log.
import { createServer } from "node:http";
import { openLedger } from "../dist/index.js";

const ledger = await openLedger(process.argv[2]);
const server = createServer((request, response) => {
  const chunks = [];
  request.on("data", (chunk) => chunks.push(chunk));
  request.on("end", async () => response.end(JSON.stringify(await ledger.propose(JSON.parse(Buffer.concat(chunks))))));
}).listen(0, "127.0.0.1", () => console.log(`http://127.0.0.1:${server.address().port}`));
