import { Unplug } from "lucide-react";
import { Link, Redirect, Route, Switch, useLocation } from "wouter";
import logo from "../shell/logo.svg";
import { ThemeButton } from "../shell/ThemeButton";
import { Empty } from "../ui/Empty";
import { AccountMenu } from "./AccountMenu";
import { AccountPage } from "./AccountPage";
import { AdminPage } from "./AdminPage";
import { Join } from "./Join";
import { ProjectsPage } from "./ProjectsPage";
import { SignIn } from "./SignIn";
import { signInUrl, useIdentity } from "./team";
import "../shell/shell.css";

/** All of a team's server that lies outside its projects. */
export function TeamApp() {
  const { data: me, error } = useIdentity();
  const [path] = useLocation();
  if (me === undefined) {
    return error ? (
      <Empty icon={Unplug} title="Not connected">
        {error.message}
      </Empty>
    ) : null;
  }
  if (path === "/join") return <Join me={me?.name} />;
  if (path === "/sign-in") return <SignIn />;
  if (!me) return <Redirect to={path === "/" ? "/sign-in" : signInUrl()} replace />;

  const views = { "/": "Projects", "/account": "Account" };
  const shown = me.administrator ? { ...views, "/admin": "Administration" } : views;
  return (
    <div className="app">
      <header className="top-bar row">
        <Link href="/" className="brand row">
          <img src={logo} alt="" /> vilod
        </Link>
        <nav className="views row grow" aria-label="Views">
          {Object.entries(shown).map(([href, name]) => (
            <Link key={href} href={href} aria-current={href === path ? "page" : undefined}>
              {name}
            </Link>
          ))}
        </nav>
        <ThemeButton />
        <AccountMenu name={me.name} rank={me.administrator ? "administrator" : undefined} />
      </header>
      <Switch>
        <Route path="/">
          <ProjectsPage administrator={me.administrator} />
        </Route>
        <Route path="/account">
          <AccountPage me={me} />
        </Route>
        {me.administrator && (
          <Route path="/admin">
            <AdminPage me={me.name} />
          </Route>
        )}
        <Redirect to="/" replace />
      </Switch>
    </div>
  );
}
