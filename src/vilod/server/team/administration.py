"""Accounts, and the folders that the server may use."""

from typing import Annotated

from fastapi import APIRouter, Query, Request
from pydantic import Field

from vilod.project.records import Record
from vilod.project.transfer import intake
from vilod.server.context import PathId
from vilod.server.team.context import ONLY_SERVER_ADMINISTRATORS, Me, TheTeam
from vilod.server.team.membership import InvitationLink, as_link
from vilod.team.records import Account, Invitation

router = APIRouter(prefix="/team", dependencies=[ONLY_SERVER_ADMINISTRATORS])


class AccountChange(Record):
    administrator: bool | None = None
    disabled: bool | None = None


class ServerOffer(Record):
    administrator: bool = False
    note: str = ""


class Root(Record):
    folder: str = Field(min_length=1)


@router.get("/accounts")
def get_accounts(team: TheTeam) -> list[Account]:
    return team.accounts.all()


@router.patch("/accounts/{name}")
def change_account(team: TheTeam, name: str, change: AccountChange) -> Account:
    return team.accounts.change(name, **change.model_dump())


@router.post("/accounts/{name}/reset")
def reset_password(team: TheTeam, me: Me, name: str, request: Request) -> InvitationLink:
    """Ends the account's password, logins and tokens. The link sets a new password."""
    return as_link(request, team.invitations.reset(name, sender=me.name))


@router.get("/invitations")
def get_all_invitations(team: TheTeam) -> list[Invitation]:
    return team.invitations.open()


@router.post("/invitations")
def invite_to_server(team: TheTeam, me: Me, offer: ServerOffer, request: Request) -> InvitationLink:
    return as_link(request, team.invitations.to_server(**offer.model_dump(), sender=me.name))


@router.delete("/invitations/{invitation_id}", status_code=204)
def withdraw_any_invitation(team: TheTeam, invitation_id: PathId) -> None:
    team.invitations.withdraw(invitation_id)


@router.get("/roots")
def get_roots(team: TheTeam) -> list[str]:
    return team.roots.all()


@router.post("/roots", status_code=204)
def allow_root(team: TheTeam, root: Root) -> None:
    team.roots.allow(root.folder)


@router.delete("/roots", status_code=204)
def remove_root(team: TheTeam, folder: Annotated[str, Query(min_length=1)]) -> None:
    team.roots.remove(folder)


@router.get("/folders")
def browse_roots(team: TheTeam, path: str | None = None) -> intake.Folder:
    return intake.browse(path, team.roots.fence())
