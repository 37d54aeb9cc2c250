// Loaded into each timed process, the floors too.
process.on("exit", () => require("node:fs").writeSync(3, JSON.stringify(process.resourceUsage())));
