// The kernel's exhaustive exploration, deeper than the tests take it.
import { OBSTACLES } from "../src/kernel/delivery.js";
import { FAULTS } from "../src/kernel/faults.js";
import { explore } from "../test/kernel/explore.js";
import { SCENES } from "../test/kernel/moves.js";
import { setting } from "./measure.js";

const deeper = setting("DEEPER", 0);
const caught = new Map();
console.log("| Scene | Moves | Depth | States | Transitions |\n|---|---|---|---|---|");
for (const scene of SCENES) {
  const { states, transitions, depth, complete } = explore({ ...scene, depth: scene.deep + deeper }, caught);
  const counts = [states, transitions].map((n) => n.toLocaleString("en"));
  console.log(`| ${[scene.name, scene.moves.length, `${depth}${complete ? " (all)" : ""}`, ...counts].join(" | ")} |`);
}
const checks = 1 + Object.keys(FAULTS).length + OBSTACLES.length;
console.log(`\nNo violation. Removing one check causes a violation for ${caught.size} of the ${checks} checks.`);
