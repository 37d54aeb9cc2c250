// A user's script, which calls one function of the library on a transcript.
import { audit, createHandoff } from "heldover";

const [name, path] = process.argv.slice(2);
await { audit, createHandoff }[name](path);
