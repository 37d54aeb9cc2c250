import { keepToken, keptToken } from "./preferences.js";

export function SignIn({ refusal }: { refusal: string }) {
  const submit = (event: SubmitEvent): void => {
    event.preventDefault();
    keepToken(String(new FormData(event.target as HTMLFormElement).get("token")).replace(/[^!-~]/g, ""));
    location.reload();
  };
  return (
    <form class="empty" onSubmit={submit}>
      <strong>Heldover's inspector needs a token</strong>
      <p>
        {keptToken() && refusal} Open the whole address that <code>heldover ui</code> printed. For a team server, give a
        token from <code>heldover tokens issue</code>.
      </p>
      <input name="token" type="password" aria-label="Token" placeholder="Token" autocomplete="off" required />{" "}
      <button type="submit" class="action">
        Open
      </button>
    </form>
  );
}
