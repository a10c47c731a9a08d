import { useAction } from "../api/calls";
import { useWorkspace } from "../api/workspace";
import { IconButton } from "../ui/Icon";
import { Problem } from "../ui/notices";
import { switchTheme } from "./theme";

const SECTIONS = [
  { title: "Deployments", page: "deployments", also: "executions" },
  { title: "Blueprints", page: "blueprints", also: "upload" },
  { title: "Secrets", page: "secrets" },
  { title: "Managers", page: "managers" },
];

export function TopBar({ section, onLoggedOut }: { section: string; onLoggedOut: () => void }) {
  const workspace = useWorkspace();
  const leaving = useAction();
  const tenants = Object.keys(workspace.session.tenants);
  const here = SECTIONS.find(({ page, also }) => section === page || section === also);
  const logOut = () => workspace.call({ method: "DELETE", path: "session" }).then(onLoggedOut);
  return (
    <header class="top-bar">
      <a class="brand" href={workspace.link("deployments")}>
        <img src="icon.svg" alt="" /> Tutti
      </a>
      <nav aria-label="Sections">
        {SECTIONS.map((each) => (
          <a
            key={each.page}
            href={workspace.link(each.page)}
            aria-current={each === here ? "page" : undefined}
          >
            {each.title}
          </a>
        ))}
      </nav>
      <div class="account">
        {tenants.some((name) => name !== workspace.tenant) && (
          <select
            aria-label="Tenant"
            value={workspace.tenant}
            onChange={({ currentTarget }) => {
              location.hash = `#/${encodeURIComponent(currentTarget.value)}/${here?.page ?? ""}`;
            }}
          >
            {tenants.map((name) => (
              <option key={name}>{name}</option>
            ))}
          </select>
        )}
        <span class="muted user">{workspace.session.username}</span>
        <IconButton name="theme" label="Switch between light and dark" onClick={switchTheme} />
        <IconButton name="leave" label="Log out" onClick={() => leaving.run(logOut)} />
      </div>
      <Problem error={leaving.error} />
    </header>
  );
}
