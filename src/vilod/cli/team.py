"""`vilod team`: a server's projects, people and folders, from the machine that it runs on."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from vilod.cli.common import Json, counted, id_option, moment, progress_display, show, tell
from vilod.cli.doctoring import Fix, Thorough, end_with
from vilod.cli.keeping import describe_moved
from vilod.core.errors import VilodError
from vilod.core.roles import Role

if TYPE_CHECKING:
    from vilod.team.records import NewInvitation
    from vilod.team.team import Team

DEFAULT_HOME = Path("vilod-server")
Home = Annotated[
    Path,
    typer.Option("--home", metavar="DIR", envvar="VILOD_HOME", description="The server's folder."),
]
Name = Annotated[str, typer.Argument(description="An account's name.")]
ProjectName = Annotated[
    str, typer.Argument(description="The name that `vilod team projects` lists.")
]
Owner = Annotated[str | None, typer.Option(description="The account that owns it.")]
Administrator = Annotated[bool, typer.Option("--administrator", description="Of the whole server.")]

app = typer.Typer(
    description="Manage the projects, people and folders of a team's server.",
    no_args_is_help=True,
    rich_markup_mode=None,
)


def _team(home: Path) -> Team:
    from vilod.team.team import Team

    team = Team(home)
    if team.is_new:
        tell(f"Started a new server's folder in {team.home}.")
    return team


@app.command()
def projects(home: Home = DEFAULT_HOME, as_json: Json = False) -> None:
    """List the projects."""
    with _team(home) as team:
        listed, folders = team.projects.all(), team.projects.folders()
    found = [p.model_dump(exclude={"role"}) | {"folder": str(folders[p.name])} for p in listed]
    lines = [
        f"{p.name}: {p.title}, {counted(p.members, 'member')}, in {folders[p.name]}" for p in listed
    ]
    show(found, as_json, "\n".join(lines) or "No projects yet.")


@app.command()
def create(
    title: str, owner: Owner = None, home: Home = DEFAULT_HOME, as_json: Json = False
) -> None:
    """Make an empty project."""
    with _team(home) as team:
        _show_project(team, team.projects.create(title, owner=owner), as_json)


@app.command()
def attach(
    folder: Annotated[
        Path, typer.Argument(description="A project's folder, below an allowed one.")
    ],
    title: Annotated[str, typer.Option(description="Default: the folder's name.")] = "",
    owner: Owner = None,
    home: Home = DEFAULT_HOME,
    as_json: Json = False,
) -> None:
    """Serve an existing project from where it is."""
    with _team(home) as team:
        _show_project(team, team.projects.attach(folder, title=title, owner=owner), as_json)


@app.command()
def fork(
    project: ProjectName,
    title: str,
    owner: Owner = None,
    strategy: Annotated[str | None, typer.Option(description="The fork's strategy.")] = None,
    labels: Annotated[bool, typer.Option(description="Take the pool's labels along.")] = True,
    home: Home = DEFAULT_HOME,
    as_json: Json = False,
) -> None:
    """Make a project of the same images, with labels and models of its own."""
    with _team(home) as team:
        name = team.projects.fork(project, title, owner=owner, strategy=strategy, labels=labels)
        _show_project(team, name, as_json)


@app.command()
def rename(project: ProjectName, title: str, home: Home = DEFAULT_HOME) -> None:
    """Change a project's title. Its address stays."""
    with _team(home) as team:
        team.projects.rename(project, title)


@app.command()
def detach(project: ProjectName, home: Home = DEFAULT_HOME, as_json: Json = False) -> None:
    """Take a project off the server. Its folder stays."""
    with _team(home) as team:
        folder = team.projects.detach(project)
    show({"folder": str(folder)}, as_json, f"Detached. The project stays in {folder}.")


@app.command()
def members(
    project: ProjectName,
    add: Annotated[
        str | None, typer.Option(description="An account to add, or to give --role.")
    ] = None,
    role: Role = "labeler",
    remove: Annotated[str | None, typer.Option(description="An account to remove.")] = None,
    home: Home = DEFAULT_HOME,
    as_json: Json = False,
) -> None:
    """List or change a project's members."""
    with _team(home) as team:
        if add:
            team.members.set(project, add, role)
        if remove:
            team.members.remove(project, remove)
        found = team.members.of(project)
    show(found, as_json, "\n".join(f"{m.name}: {m.role}" for m in found) or "No members yet.")


@app.command()
def invite(
    project: Annotated[
        str | None, typer.Argument(description="Default: to the server alone.")
    ] = None,
    role: Role = "labeler",
    administrator: Administrator = False,
    note: Annotated[str, typer.Option(description="Whom it is for.")] = "",
    home: Home = DEFAULT_HOME,
    as_json: Json = False,
) -> None:
    """Print a link that lets one person join."""
    if project and administrator:
        raise VilodError("An administrator is in every project. Leave the project out.")
    with _team(home) as team:
        if project:
            sent = team.invitations.to_project(project, role, note=note)
        else:
            sent = team.invitations.to_server(administrator=administrator, note=note)
        _show_link(team, sent, as_json)


@app.command()
def invitations(
    withdraw: Annotated[int | None, id_option("End this one.")] = None,
    home: Home = DEFAULT_HOME,
    as_json: Json = False,
) -> None:
    """List the links that still work."""
    with _team(home) as team:
        if withdraw is not None:
            team.invitations.withdraw(withdraw)
        found = team.invitations.open()
    lines = [f"{i.id}: {i.offer}, until {moment(i.expires_at)}. {i.note}".strip() for i in found]
    show(found, as_json, "\n".join(lines) or "No open invitations.")


@app.command()
def accounts(home: Home = DEFAULT_HOME, as_json: Json = False) -> None:
    """List the accounts."""
    with _team(home) as team:
        found = team.accounts.all()
    lines = [
        a.name + ", administrator" * a.administrator + ", disabled" * a.disabled for a in found
    ]
    show(found, as_json, "\n".join(lines) or "No accounts yet.")


@app.command()
def add_account(
    name: Name,
    administrator: Administrator = False,
    home: Home = DEFAULT_HOME,
    as_json: Json = False,
) -> None:
    """Make an account. The password is asked for, or read from standard input."""
    if sys.stdin.isatty():
        password = typer.prompt("Password", hide_input=True, confirmation_prompt=True, err=True)
    else:
        password = sys.stdin.readline().rstrip("\r\n")
    with _team(home) as team:
        account = team.accounts.create(name, password, administrator=administrator)
    show(account, as_json, f"Made the account {account.name}.")


@app.command()
def change_account(
    name: Name,
    administrator: Annotated[
        bool | None, typer.Option("--administrator/--no-administrator")
    ] = None,
    disabled: Annotated[bool | None, typer.Option("--disable/--enable")] = None,
    home: Home = DEFAULT_HOME,
    as_json: Json = False,
) -> None:
    """Disable or enable an account, or make it an administrator."""
    with _team(home) as team:
        account = team.accounts.change(name, administrator=administrator, disabled=disabled)
    kind = "an administrator" if account.administrator else "no administrator"
    show(
        account,
        as_json,
        f"{account.name} is {kind}, and {'dis' if account.disabled else 'en'}abled.",
    )


@app.command()
def reset(name: Name, home: Home = DEFAULT_HOME, as_json: Json = False) -> None:
    """End an account's password, logins and tokens, and print a link for a new password."""
    with _team(home) as team:
        _show_link(team, team.invitations.reset(name), as_json)


@app.command()
def token(
    name: Name,
    purpose: Annotated[str, typer.Argument(description="What will use it.")],
    days: Annotated[int | None, typer.Option(description="Default: until it is revoked.")] = None,
    home: Home = DEFAULT_HOME,
    as_json: Json = False,
) -> None:
    """Print a new API token for an account."""
    with _team(home) as team:
        made = team.keys.create_token(name, purpose, days=days)
    show(made, as_json, made.secret)


@app.command()
def keys(
    name: Name,
    revoke: Annotated[int | None, id_option("End this one.")] = None,
    home: Home = DEFAULT_HOME,
    as_json: Json = False,
) -> None:
    """List or revoke an account's logins and API tokens."""
    with _team(home) as team:
        if revoke is not None:
            team.keys.revoke(name, revoke)
        found = team.keys.of(name)
    lines = [f"{k.id}: {k.kind}, {k.name}, from {moment(k.created_at)}" for k in found]
    show(found, as_json, "\n".join(lines) or "No logins or tokens.")


@app.command()
def folders(
    allow: Annotated[
        str | None,
        typer.Option(metavar="DIR", description="Allow a folder, or s3://bucket/prefix."),
    ] = None,
    remove: Annotated[
        str | None, typer.Option(metavar="DIR", description="Stop allowing it.")
    ] = None,
    home: Home = DEFAULT_HOME,
    as_json: Json = False,
) -> None:
    """List or change the folders and buckets that administrators may add images from."""
    with _team(home) as team:
        if allow:
            team.roots.allow(allow)
        if remove:
            team.roots.remove(remove)
        found = team.roots.all()
    show(found, as_json, "\n".join(found) or "No folder is allowed yet.")


@app.command()
def move(home: Home = DEFAULT_HOME, as_json: Json = False) -> None:
    """Move the accounts and all projects to the PostgreSQL that VILOD_DATABASE_URL names."""
    with progress_display() as progress, _team(home) as team:
        reports = team.move(progress)
    show(reports, as_json, "\n".join(map(describe_moved, reports)))


@app.command()
def doctor(
    thorough: Thorough = False, fix: Fix = False, home: Home = DEFAULT_HOME, as_json: Json = False
) -> None:
    """Check the accounts, every project and the installation. Exits with 1 on a problem."""
    from vilod.team.doctor import doctor

    with progress_display() as progress:
        checkup = doctor(home, thorough=thorough, fix=fix, progress=progress)
    end_with(checkup, as_json)


def _show_project(team: Team, name: str, as_json: bool) -> None:
    folder, url = team.projects.folders()[name], f"{team.address}/p/{name}/"
    show(
        {"name": name, "folder": str(folder), "url": url},
        as_json,
        f"{name} is at {url}, and in {folder}.",
    )


def _show_link(team: Team, sent: NewInvitation, as_json: bool) -> None:
    tell(f"This link works once, until {moment(sent.expires_at)}:")
    url = team.address + sent.path
    show({"url": url, "expires_at": sent.expires_at}, as_json, url)
