import { useState } from "preact/hooks";
import { send } from "../api.js";

export function AddRule({ onAdded }: { onAdded: (text: string) => void }) {
  const [text, setText] = useState("");
  const [outcome, setOutcome] = useState<{ text: string; failed?: boolean }>();
  function submit(event: SubmitEvent): void {
    event.preventDefault();
    if (!text.trim()) return;
    send({ action: "add", text }).then(
      () => {
        onAdded(text.trim());
        setText("");
        setOutcome({ text: "Added. It holds for every session of this project." });
      },
      (error: Error) => setOutcome({ text: error.message, failed: true }),
    );
  }
  return (
    <form class="add-rule buttons" onSubmit={submit}>
      <input
        type="text"
        aria-label="A new rule"
        placeholder="A new rule, as you would say it"
        value={text}
        onInput={({ currentTarget }) => setText(currentTarget.value)}
      />
      <button type="submit" class="action">
        Add rule
      </button>
      <p class={outcome?.failed ? "said bad" : "quiet"} role={outcome?.failed ? "alert" : "status"}>
        {outcome?.text}
      </p>
    </form>
  );
}
