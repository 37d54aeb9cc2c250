import { expect, test } from "vitest";
import { outline, read } from "../../../test/transcripts.js";

test("in mini-swe-agent, an interruption is the person's words only where it says so", async () => {
  const run = { role: "assistant", content: "```bash\nrm -r out\n```" };
  const cutIn = (interrupt_type, content) => ({ role: "user", content, extra: { interrupt_type } });
  const messages = [
    { role: "user", content: "fix it" },
    run,
    cutIn("UserRejection", "Commands not executed. The user rejected them with this message: keep out/"),
    cutIn("UserInterruption", "Interrupted by user: try the other file"),
    cutIn("UserNewTask", "The user added a new task: now the docs"),
    cutIn("FormatError", "Format error: always give one action"),
  ];
  const { events } = await read(Buffer.from(JSON.stringify({ trajectory_format: "mini-swe-agent-1.1", messages })));
  expect(outline(events)).toEqual([
    "human: fix it",
    "call call-2: rm -r out",
    "rejected call-2",
    "human rejection: keep out/",
    "human: try the other file",
    "human: now the docs",
    "host: Format error: always give one action",
  ]);
});
