import { sentencesOf } from "../sentences.js";
import { anyOf, plain } from "../words.js";

/** Sentences with which an agent clears its throat. */
const EMPTY = anyOf(`^(?:perfect|great|excellent|good|done|all done|ok|okay|alright|sure|got it|interesting)[.!]*$|
  ^(?:good|great|excellent|nice|fair) (?:question|catch|point|call|idea|observation)[.!]*$|
  ^you're (?:absolutely )?right[.!]*$|
  ^(?:ok,? )?(?:now i|i now|i) (?:have|understand|see) (?:a |the |all )?(?:\\w+ )?(?:picture|understanding|context|everything)|
  ^(?:now i|i now|i) have (?:all (?:of )?the|enough|sufficient) (?:\\w+ )?information|
  ^(?:now )?let me (?:create|compile|write|provide) (?:a|the|my) (?:\\w+ )?(?:report|summary)|
  ^(?:here's|here is|let me (?:give you|provide|present)) (?:a |the |my )?(?:\\w+ )?(?:summary|recap|rundown)|
  ^let me summari[sz]e|^#* ?summary(?: of (?:the )?\\w+)?:?$`);
const LONGEST = 100;
const FIRST_SENTENCES = 4;

/** A message without the words at its start that say nothing. It is returned whole if it has no others. */
export function withoutPreamble(message: string): string {
  const empty = sentencesOf(message.slice(0, 600))
    .slice(0, FIRST_SENTENCES)
    .filter(({ text }) => text.length <= LONGEST && EMPTY.test(plain(text)));
  const rest = empty.reduceRight(
    (text, { span }) => text.slice(0, span[0]) + text.slice(span[1]).replace(/^ +/, ""),
    message,
  );
  return rest.trim() || message;
}
