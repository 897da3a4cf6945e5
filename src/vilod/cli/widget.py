"""The command that sets up a campaign's widget."""

from typing import Annotated

import typer

from vilod.cli.common import DEFAULT_PROJECT, MAX_ID, Folder, Json, counted, opened, show
from vilod.core.errors import VilodError


def widget(
    campaign: Annotated[int, typer.Argument(ge=0, le=MAX_ID, description="The campaign's id.")],
    site: Annotated[
        list[str] | None,
        typer.Option(
            metavar="URL", description="A site that may show it. Replaces the present list."
        ),
    ] = None,
    off: Annotated[bool, typer.Option("--off", description="Allow no site.")] = False,
    answers: Annotated[
        int | None, typer.Option(ge=1, le=10, description="How many answers earn a token.")
    ] = None,
    new_secret: Annotated[
        bool, typer.Option("--new-secret", description="Make and print the sites' secret.")
    ] = False,
    project: Folder = DEFAULT_PROJECT,
    as_json: Json = False,
) -> None:
    """Show or change the captcha-style widget by which other sites ask a campaign's questions."""
    from vilod.project.widget.records import WidgetChange

    if site and off:
        raise VilodError("Give either --site or --off.")
    with opened(project) as current:
        change = WidgetChange.model_construct(origins=[] if off else site, answers=answers)
        now = current.widgets.change(campaign, change)
        secret = current.widgets.new_secret(campaign).secret if new_secret else None
        link = next(one.link for one in current.campaigns.all() if one.id == campaign)
    script = f"/open/crowd/{link}/widget.js"
    lines = [
        f"Sites: {', '.join(now.origins) or 'none, so the widget is off'}",
        f"A token takes {counted(now.answers, 'answer')}.",
        f"Script, after the project's address: {script}",
    ]
    if secret:
        lines.append(f"Secret, shown this once: {secret}")
    result = vars(now) | {"has_secret": now.has_secret or new_secret}
    show(result | {"script": script, "secret": secret}, as_json, "\n".join(lines))
