/** A Vitest reporter for CI, where a skipped test is a failure. */
export default class FailOnSkip {
  onTestRunEnd(modules) {
    for (const test of modules.flatMap((module) => [...module.children.allTests("skipped")])) {
      console.error(`Skipped, and CI skips nothing: ${test.module.moduleId} > ${test.fullName}`);
      process.exitCode = 1;
    }
  }
}
