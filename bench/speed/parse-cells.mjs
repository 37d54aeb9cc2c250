// The floor for reading a table.
import { createReadStream } from "node:fs";
import { createInterface } from "node:readline";

createInterface(createReadStream(process.argv[2])).on("line", (line) => line.split(",").map(Number));
