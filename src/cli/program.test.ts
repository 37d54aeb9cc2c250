import { expect, test } from "vitest";
import { heldover } from "../../test/cli.js";

test("an unknown flag is bad usage, and is named", async () => {
  const { status, stdout, stderr } = await heldover(["--frobnicate"]);
  expect({ status, stdout }).toEqual({ status: 2, stdout: "" });
  expect(stderr).toContain("heldover: unknown option '--frobnicate'");
});
