"""The command that looks for label mistakes."""

from typing import Annotated

from vilod.cli.common import DEFAULT_PROJECT, Folder, Json, id_option, opened, show


def audit(
    fix: Annotated[list[int] | None, id_option("Change the labels as a finding proposes.")] = None,
    dismiss: Annotated[list[int] | None, id_option("Say that a finding is no mistake.")] = None,
    reopen: Annotated[list[int] | None, id_option("Undo a fix or a dismissal.")] = None,
    project: Folder = DEFAULT_PROJECT,
    as_json: Json = False,
) -> None:
    """List likely label mistakes, worst first; or settle some of those last listed."""
    with opened(project) as current:
        steps = (
            (current.audit.reopen, reopen),
            (current.audit.dismiss, dismiss),
            (current.audit.fix, fix),
        )
        settled = [settle(key) for settle, keys in steps for key in keys or ()]
        findings = settled or current.audit.run()
    lines = [
        f"{one.id}\t{one.state if settled else one.kind}\t{one.path}\t{one.message}"
        for one in findings
    ]
    show(findings, as_json, "\n".join(lines) or "No likely mistake was found.")
