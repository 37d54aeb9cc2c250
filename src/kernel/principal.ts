export type PrincipalKind = "operator" | "human" | "agent" | "tool";

/** Who is asking. The operator is the application itself. */
export interface Principal {
  readonly kind: PrincipalKind;
  readonly id: string;
  /** The session that an agent or a tool acts in. Once a branch has a writer, it must be the writer's. */
  readonly session?: string;
  /** The epoch in which that session became the writer. When given, any other epoch is refused. */
  readonly epoch?: number;
  /** `KIND:ID`. Takes away the standing rights of its kind, and leaves only that holder's grants. A server sets it. */
  readonly limitedTo?: string;
}

/** `KIND:ID`: how grants, commits and entries name a principal. */
export function principalName(principal: Pick<Principal, "kind" | "id">): string {
  return `${principal.kind}:${principal.id}`;
}

/** Agents and tools. They are subject to fencing, and their word alone does not change a person's. */
export function isMachine(kind: PrincipalKind): boolean {
  return kind === "agent" || kind === "tool";
}
