import { createMcpHandler } from "@modelcontextprotocol/server";
import { findBranch } from "../branch/sessions/find-branch.js";
import { boundSession } from "../branch/sessions/find-session.js";
import { isMachine } from "../kernel/principal.js";
import type { Ledger } from "../ledger/ledger.js";
import type { AgentView } from "../mcp/answers.js";
import { createMcpServer } from "../mcp/server.js";

async function viewOf(ledger: Ledger, named: string | undefined): Promise<AgentView> {
  const { principal } = ledger;
  const branch = await findBranch(ledger, named ?? principal.session);
  const session = principal.session ?? (named === undefined ? undefined : (await boundSession(ledger, named))?.id);
  // MCP tools are called by a model, so they act as an agent even with a person's token.
  const agent = isMachine(principal.kind) ? principal : ({ kind: "agent", id: principal.id } as const);
  return { ledger: ledger.as({ ...agent, session }), branch };
}

/** One exchange of streamable HTTP. No session is kept, so any server can answer the next. */
export function answerMcp(ledger: Ledger, request: Request): Promise<Response> {
  const usual = new URL(request.url).searchParams.get("branch") ?? undefined;
  const server = () => createMcpServer((named) => viewOf(ledger, named ?? usual));
  // The tools never change, so there is nothing to subscribe to.
  return createMcpHandler(server, { maxSubscriptions: 0, keepAliveMs: 0 }).fetch(request);
}
