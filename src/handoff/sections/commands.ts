import type { WorkRecord } from "../../record/record.js";
import { code } from "../../text/markdown.js";
import type { Page } from "../page.js";
import { PRIORITY, shareOf } from "../priority.js";

/** How the work was built, tested and run. */
export function addCommands(page: Page, { resume }: WorkRecord): void {
  resume.commands.forEach(({ ref, text, count }, rank) => {
    page.add({
      section: "commands",
      order: page.place(ref),
      priority: PRIORITY.fuller - 2 - 3 * rank,
      share: shareOf("commands"),
      text: page.bullet({ ref, text: code(text) + (count ? `, which then printed ${code(count)}` : "") }),
      covers: [`command ${text}`],
      unlessShown: count ? undefined : code(text),
    });
  });
}
