"""The command that controls the prediction endpoint."""

from typing import TYPE_CHECKING, Annotated

import typer

from vilod.cli.common import DEFAULT_PROJECT, Folder, Json, counted, id_option, opened, show, tell
from vilod.core.errors import VilodError

if TYPE_CHECKING:
    from vilod.project.serving.records import ServingState


def serving(
    version: Annotated[
        int | None, id_option("Serve it, if it is no worse than the served one.", "N")
    ] = None,
    force: Annotated[
        bool, typer.Option("--force", description="Serve it without a trial.")
    ] = False,
    stop: Annotated[bool, typer.Option("--stop", description="Serve no version.")] = False,
    keep: Annotated[
        bool | None, typer.Option(description="Keep uncertain or novel images.")
    ] = None,
    quota: Annotated[int | None, typer.Option(description="The most images to keep.")] = None,
    uncertain_below: Annotated[float | None, typer.Option(description="A mean confidence.")] = None,
    per_minute: Annotated[int | None, typer.Option(description="Requests of one key.")] = None,
    auto_promote: Annotated[bool | None, typer.Option(description="Try each new version.")] = None,
    new_key: Annotated[
        str | None, typer.Option(metavar="NAME", description="Print a new key.")
    ] = None,
    revoke_key: Annotated[int | None, id_option("Revoke the key with this id.")] = None,
    discard: Annotated[
        bool,
        typer.Option("--discard", description="Delete the skipped and the untouched kept images."),
    ] = False,
    project: Folder = DEFAULT_PROJECT,
    as_json: Json = False,
) -> None:
    """Show or change the prediction endpoint, which `vilod up` runs."""
    if stop and version is not None:
        raise VilodError("Give either --version or --stop.")
    settings = {"keep": keep, "quota": quota, "uncertain_below": uncertain_below}
    settings |= {"per_minute": per_minute, "auto_promote": auto_promote}
    with opened(project) as current:
        endpoint = current.serving
        if changes := {name: value for name, value in settings.items() if value is not None}:
            endpoint.configure(**changes)
        if stop:
            endpoint.stop()
        if revoke_key is not None:
            endpoint.keys.revoke(revoke_key)
        if discard:
            tell(f"Deleted {counted(endpoint.kept.discard(), 'kept image')}.")
        if version is not None and (trial := endpoint.serve(version, force=force)):
            scores = (
                f"Version {trial.version} scores {trial.map:.3f} mAP50-95 on {trial.images} "
                f"held-out images, and version {trial.served} scores {trial.served_map:.3f}."
            )
            if not trial.promoted:
                raise VilodError(f"{scores} The served one stays, unless you add --force.")
            tell(scores)
        if new_key is not None:
            key = endpoint.keys.add(new_key)
            return show(key, as_json, key.key)
        state = endpoint.state()
    show(state, as_json, _described(state))


def _described(state: ServingState) -> str:
    kept, settings = state.kept, state.settings
    lines = [
        "No version is served." if state.version is None else f"Serving version {state.version}.",
        f"Keeping is {'on' if settings.keep else 'off'}: {kept.total:,} of {settings.quota:,} "
        f"images, {kept.done:,} of them done.",
        *(f"Key {key.id}\t{key.name}\t{counted(key.requests, 'request')}" for key in state.keys),
    ]
    return "\n".join(lines)
