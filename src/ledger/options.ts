import type { Policy } from "../kernel/policy.js";
import type { Principal } from "../kernel/principal.js";
import { type Expected, expected, FUNCTION, OBJECT, TEXT, wholeNumber } from "../options.js";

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
  /** For tests of expiry and leases: milliseconds since 1970. By default, `Date.now`. */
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

const eachIs = (wanted: string, accepts: (each: unknown) => boolean): Expected =>
  expected(`an object of ${wanted}`, (value) => OBJECT.accepts(value) && Object.values(value as object).every(accepts));

/** The options that belong where commits are decided. A server takes them from its `--config`. */
export const DECIDING_OPTIONS = {
  policy: FUNCTION,
  schemas: eachIs("Standard Schemas, such as Zod's", (each) => "~standard" in Object(each)),
  verifiers: eachIs("functions", FUNCTION.accepts),
  signingKey: TEXT,
};

export const MILLISECONDS = wholeNumber(0, 2 ** 31 - 1);

export const CLIENT_OPTIONS = {
  project: TEXT,
  principal: OBJECT,
  root: expected("a directory, or null", (value) => value === null || TEXT.accepts(value)),
  token: TEXT,
  retryMs: MILLISECONDS,
};
