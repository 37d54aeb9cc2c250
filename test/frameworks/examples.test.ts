import { execFile } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { promisify } from "node:util";
import { expect, onTestFinished, test } from "vitest";

const example = (name, args = [], env = {}) =>
  promisify(execFile)(process.execPath, [join(import.meta.dirname, `../../examples/${name}.mjs`), ...args], { env });

test.each(["ai-sdk", "langgraph", "openai-agents", "plain-loop"])("the %s example runs with no key", async (name) => {
  const { stdout, stderr } = await example(name);
  expect(stderr).toBe("");
  expect(stdout).toMatch(/step \d+: a handoff/);
  expect(Number(/Largest request: (\d+)/.exec(stdout)[1])).toBeLessThanOrEqual(3000);
  expect(stdout).toContain('Payments: [{"order":"A-1007","amount":120}]');
});

test("the plain loop takes a model by name", async () => {
  const requests = [];
  const server = createServer(async (request, response) => {
    requests.push(await json(request));
    response.end(JSON.stringify({ choices: [{ message: { role: "assistant", content: "Nothing was lost." } }] }));
  }).listen(0, "127.0.0.1");
  onTestFinished(() => server.close());
  await once(server, "listening");
  const { stdout } = await example("plain-loop", ["mock"], {
    OPENAI_BASE_URL: `http://127.0.0.1:${server.address().port}`,
  });
  expect(stdout).toContain("Nothing was lost.");
  expect(requests).toMatchObject([{ model: "mock", tools: [{ function: { name: "look_up_order" } }, {}] }]);
});

test("the dispute is paid once, and reopened when its fact turns out wrong", async () => {
  const { stdout, stderr } = await example("dispute");
  expect(stderr).toBe("");
  expect(stdout).toMatch(/approved by Dana.*was retracted.*is held for a person.*refund: needs-review\nvoucher: held/s);
  expect(stdout).toContain('Payments: [{"order":"A-1033","amount":900}]');
});
