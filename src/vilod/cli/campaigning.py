"""The commands of campaigns."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from vilod.cli.common import (
    DEFAULT_PROJECT,
    MAX_ID,
    Folder,
    Json,
    assignments,
    counted,
    opened,
    show,
)
from vilod.core.errors import VilodError

if TYPE_CHECKING:
    from vilod.project.campaigns.campaign_records import Campaign

app = typer.Typer(description="Let volunteers check and correct the model.", no_args_is_help=True)

Id = Annotated[int, typer.Argument(ge=0, le=MAX_ID)]
Changes = Annotated[list[str] | None, typer.Argument(metavar="[SETTING=VALUE]...")]
Limit = Annotated[int, typer.Option(ge=1, le=MAX_ID, description="Most lines.")]
Text = Annotated[str | None, typer.Option(description="What volunteers read.")]


@app.command("open")
def open_campaign(
    title: str,
    settings: Changes = None,
    instructions: Text = None,
    within: Annotated[
        list[Path] | None,
        typer.Option(metavar="PATH", description="Only this folder's or this image."),
    ] = None,
    project: Folder = DEFAULT_PROJECT,
    as_json: Json = False,
) -> None:
    """Open a campaign. A running server makes its tasks and hands them out."""
    from vilod.project.campaigns.campaign_records import NewCampaign
    from vilod.project.data.whereabouts import images_in

    given = {"title": title, "instructions": instructions or "", "settings": _settings(settings)}
    wanted = NewCampaign.parsed(given)
    with opened(project) as current:
        if within:
            places = [path.expanduser().resolve() for path in within]
            wanted.within = images_in(current.workspace, places)
        campaign = current.campaigns.open(wanted)
    show(campaign, as_json, _line(campaign))


@app.command("list")
def list_campaigns(project: Folder = DEFAULT_PROJECT, as_json: Json = False) -> None:
    """List the campaigns, each with its link below the server's address."""
    with opened(project) as current:
        campaigns = current.campaigns.all()
    show(campaigns, as_json, "\n".join(map(_line, campaigns)) or "There is no campaign.")


@app.command("show")
def show_campaign(campaign: Id, project: Folder = DEFAULT_PROJECT, as_json: Json = False) -> None:
    """Show where a campaign stands."""
    with opened(project) as current:
        now = current.campaigns.dashboard(campaign)
    lines = [
        _line(now.campaign),
        "Images      " + ", ".join(f"{n:,} {stage}" for stage, n in now.images.items() if n),
        "Volunteers  " + ", ".join(f"{n:,} {standing}" for standing, n in now.volunteers.items()),
        *(
            f"{kind.kind:12}{kind.tasks['settled']:,} settled, {kind.tasks['open']:,} open; "
            f"{counted(kind.answers, 'answer')}, {kind.hidden:,} hidden, {kind.too_fast:,} too fast"
            for kind in now.kinds
        ),
        f"To review   {now.campaign.to_review:,}",
        f"Saved       {now.detections_saved or 0:.0%} of detections",
        "Settings    " + " ".join(f"{name}={value}" for name, value in now.campaign.settings),
        *now.advice,
    ]
    show(now, as_json, "\n".join(lines))


@app.command()
def change(
    campaign: Id,
    settings: Changes = None,
    title: Text = None,
    instructions: Text = None,
    state: Annotated[str | None, typer.Option(metavar="open|paused|ended")] = None,
    renew_link: Annotated[
        bool, typer.Option("--renew-link", description="Void the old link.")
    ] = False,
    project: Folder = DEFAULT_PROJECT,
    as_json: Json = False,
) -> None:
    """Change, pause, end or reopen a campaign."""
    from vilod.project.campaigns.campaign_records import CampaignChange

    given = {"title": title, "instructions": instructions, "state": state}
    wanted = CampaignChange.parsed(given | {"settings": _settings(settings)})
    with opened(project) as current:
        changed = current.campaigns.change(campaign, wanted)
        if renew_link:
            changed = current.campaigns.renew_link(campaign)
    show(changed, as_json, _line(changed))


@app.command()
def advance(
    campaign: Id,
    next_round: Annotated[
        bool, typer.Option("--next-round", description="End this round now.")
    ] = False,
    project: Folder = DEFAULT_PROJECT,
    as_json: Json = False,
) -> None:
    """Train, detect and make tasks now, as a running server does by itself."""
    with opened(project) as current:
        if next_round:
            current.campaigns.next_round(campaign)
        current.advance_campaigns()
    show_campaign(campaign, project, as_json)


@app.command()
def volunteers(
    campaign: Id, limit: Limit = 100, project: Folder = DEFAULT_PROJECT, as_json: Json = False
) -> None:
    """List the volunteers, those with the most answers first."""
    with opened(project) as current:
        found = current.campaigns.volunteers(campaign, limit)
    lines = [
        f"{one.id}\t{'blocked' if one.blocked else one.standing}\t{one.reliability:.0%}\t"
        f"{counted(one.answers, 'answer')}; {one.right} of {one.right + one.wrong} known ones right"
        for one in found
    ]
    show(found, as_json, "\n".join(lines) or "Nobody has joined yet.")


@app.command()
def block(
    campaign: Id,
    volunteer: Id,
    undo: Annotated[bool, typer.Option("--undo", description="Let them back in.")] = False,
    project: Folder = DEFAULT_PROJECT,
    as_json: Json = False,
) -> None:
    """Give a volunteer no more tasks, and no weight in the unsettled ones."""
    with opened(project) as current:
        figures = current.campaigns.block(campaign, volunteer, not undo)
    show(figures, as_json, f"Volunteer {volunteer} is {'let back in' if undo else 'blocked'}.")


@app.command()
def queue(
    campaign: Id,
    limit: Limit = 20,
    everything: Annotated[bool, typer.Option("--all", description="With the open tasks.")] = False,
    project: Folder = DEFAULT_PROJECT,
    as_json: Json = False,
) -> None:
    """List the tasks that wait for a reviewer."""
    with opened(project) as current:
        waiting = current.campaigns.disputes(campaign, limit, everything)
    lines = [
        f"{task.id}\t{task.question.kind}\t{task.reason}\t{task.image_name}\t"
        f"{', '.join(known.name for known in task.question.classes)}\t"
        f"{task.leading.model_dump_json(exclude_none=True) if task.leading else ''}"
        for task in waiting.tasks
    ]
    show(waiting, as_json, "\n".join(lines) or "No task waits for a reviewer.")


@app.command()
def settle(
    campaign: Id,
    task: Id,
    verdict: Annotated[
        str, typer.Argument(description="yes, no, a count, unclear, or JSON as in queue.")
    ],
    project: Folder = DEFAULT_PROJECT,
    as_json: Json = False,
) -> None:
    """Give a reviewer's verdict on a task."""
    from pydantic import ValidationError

    from vilod.project.campaigns.task_records import Answer

    words = {"yes": '{"yes": true}', "no": '{"yes": false}', "unclear": '{"unclear": true}'}
    text = f'{{"count": "{verdict}"}}' if verdict.isdecimal() else words.get(verdict, verdict)
    try:
        answer = Answer.model_validate_json(text)
    except ValidationError as error:
        cause = error.errors()[0]["msg"]
        raise VilodError(f"Give yes, no, a count, unclear, or JSON. {cause}.") from error
    with opened(project) as current:
        current.campaigns.settle(campaign, task, answer)
    show(answer, as_json, f"Task {task} is settled.")


def _line(campaign: Campaign) -> str:
    state = campaign.state + (f" ({campaign.ending})" if campaign.ending else "")
    link = f"/open/crowd/{campaign.link}"
    return f"{campaign.id}\t{campaign.title}\t{state}, round {campaign.round}\t{link}"


def _settings(changes: list[str] | None) -> dict[str, str | None]:
    return {name: None if v in ("", "None") else v for name, v in assignments(changes).items()}
