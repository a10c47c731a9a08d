import { useAction } from "../api/calls";
import { request } from "../api/client";
import type { Session } from "../api/types";
import { Field } from "../forms/Fields";
import { useTitle } from "../shell/route";
import { Problem } from "../ui/notices";

export function Login({ onLoggedIn }: { onLoggedIn: (session: Session) => void }) {
  const action = useAction();
  const logIn = (form: FormData) =>
    request<Session>({ method: "POST", path: "session", body: Object.fromEntries(form) }).then(
      onLoggedIn,
    );
  useTitle("Log in");
  return (
    <main class="login">
      <form class="card stack" onSubmit={action.submit(logIn)}>
        <h1 class="brand">
          <img src="icon.svg" alt="" /> Tutti
        </h1>
        <Field label="User name">
          <input name="username" autocomplete="username" autocapitalize="none" required autofocus />
        </Field>
        <Field label="Password">
          <input name="password" type="password" autocomplete="current-password" required />
        </Field>
        <Problem error={action.error} />
        <button class="primary" disabled={action.busy}>
          Log in
        </button>
      </form>
    </main>
  );
}
