// Where the launcher starts a hook. It is built as CommonJS, since Node starts that 5 ms sooner than main.ts.
import { answerHost } from "./answer-host.js";

void answerHost(process.argv[2] ?? "");
