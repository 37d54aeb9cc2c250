/** A Vitest reporter for CI, where a skipped test is a failure. Those that read the corpus are exempt: a clone has none. */
export default class FailOnSkip {
  onTestRunEnd(modules) {
    for (const test of modules.flatMap((module) => [...module.children.allTests("skipped")])) {
      if (test.tags.includes("corpus")) continue;
      console.error(`Skipped, and CI skips nothing: ${test.module.moduleId} > ${test.fullName}`);
      process.exitCode = 1;
    }
  }
}
