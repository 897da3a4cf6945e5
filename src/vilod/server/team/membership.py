"""A project's title, members and invitations. These routes lie under the project's prefix."""

from fastapi import APIRouter, Request

from vilod.core.roles import Role
from vilod.project.records import Record
from vilod.server.context import ONLY_LABELERS, ONLY_OWNERS, PathId, Who
from vilod.server.team.context import ProjectName, TheTeam, link
from vilod.team.records import Invitation, Member, NewInvitation

router = APIRouter()


class Title(Record):
    title: str


class Named(Record):
    name: str
    """The project's routes and page lie under `/p/{name}`."""


class ForkRequest(Title):
    owner: str | None = None
    """Who gets it, besides the caller."""
    strategy: str | None = None
    labels: bool = True


class Membership(Record):
    role: Role


class Offer(Membership):
    note: str = ""
    """Whom it is for, to tell open invitations apart."""


class InvitationLink(Record):
    link: str
    """It is not stored, so it can't be shown again."""
    expires_at: float


def as_link(request: Request, invitation: NewInvitation) -> InvitationLink:
    return InvitationLink(link=link(request, invitation.path), expires_at=invitation.expires_at)


@router.put("/title", status_code=204, dependencies=[ONLY_OWNERS])
def rename_project(team: TheTeam, project: ProjectName, new: Title) -> None:
    team.projects.rename(project, new.title)


@router.post("/fork", dependencies=[ONLY_OWNERS])
def fork_project(team: TheTeam, project: ProjectName, caller: Who, wanted: ForkRequest) -> Named:
    """Only owners may, because a fork's owner can export all of its images."""
    owner, strategy = wanted.owner or caller.name, wanted.strategy
    name = team.projects.fork(
        project, wanted.title, owner=owner, strategy=strategy, labels=wanted.labels
    )
    team.members.set(name, caller.name, "owner")
    return Named(name=name)


@router.get("/members", dependencies=[ONLY_LABELERS])
def get_members(team: TheTeam, project: ProjectName) -> list[Member]:
    return team.members.of(project)


@router.put("/members/{name}", status_code=204, dependencies=[ONLY_OWNERS])
def set_member(team: TheTeam, project: ProjectName, name: str, wanted: Membership) -> None:
    """Adds someone who has an account, or changes their role."""
    team.members.set(project, name, wanted.role)


@router.delete("/members/{name}", status_code=204, dependencies=[ONLY_OWNERS])
def remove_member(team: TheTeam, project: ProjectName, name: str) -> None:
    team.members.remove(project, name)


@router.post("/leave", status_code=204, dependencies=[ONLY_LABELERS])
def leave_project(team: TheTeam, project: ProjectName, caller: Who) -> None:
    team.members.remove(project, caller.name)


@router.get("/invitations", dependencies=[ONLY_OWNERS])
def get_invitations(team: TheTeam, project: ProjectName) -> list[Invitation]:
    return team.invitations.open(project)


@router.post("/invitations", dependencies=[ONLY_OWNERS])
def invite_to_project(
    team: TheTeam, project: ProjectName, caller: Who, offer: Offer, request: Request
) -> InvitationLink:
    sent = team.invitations.to_project(project, offer.role, note=offer.note, sender=caller.name)
    return as_link(request, sent)


@router.delete("/invitations/{invitation_id}", status_code=204, dependencies=[ONLY_OWNERS])
def withdraw_invitation(team: TheTeam, project: ProjectName, invitation_id: PathId) -> None:
    team.invitations.withdraw(invitation_id, project)
