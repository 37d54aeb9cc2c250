import type { Policy } from "../kernel/policy.js";
import type { Principal } from "../kernel/principal.js";

type Validated = { readonly issues?: readonly { readonly message: string }[] | undefined };

/** Any Standard Schema: Zod, Valibot, ArkType and others. */
export interface EntrySchema {
  readonly "~standard": { readonly validate: (value: unknown) => Validated | Promise<Validated> };
}

/** Says whether an entry is true. One that throws, or takes over 30 seconds, defers the proposal. */
export type Verifier = (
  input: unknown,
  entry: { readonly text: string; readonly data?: unknown },
) => boolean | Promise<boolean>;

export interface StoreOptions {
  readonly policy?: Policy;
  /** By name. An entry that names one must have data that fits it. */
  readonly schemas?: Readonly<Record<string, EntrySchema>>;
  readonly verifiers?: Readonly<Record<string, Verifier>>;
  /** An Ed25519 private key in PEM, with which commits and receipts are signed. */
  readonly signingKey?: string;
  /** Where file evidence with a relative path is found: by default, the working directory. Null: never read a file. */
  readonly root?: string | null;
  /** Milliseconds since 1970. By default, `Date.now`. */
  readonly clock?: () => number;
}

export interface LedgerOptions extends StoreOptions {
  /** By default, `default`. Projects in one database share nothing. */
  readonly project?: string;
  /** By default, the operator. */
  readonly principal?: Principal;
  /** For a server's URL. By default, the variable `HELDOVER_TOKEN`. */
  readonly token?: string;
  /** For a server's URL: how long a call keeps trying while the server is away. By default 10,000. */
  readonly retryMs?: number;
}
