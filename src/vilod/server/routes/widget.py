"""The widget: its settings for the owner, tokens for its frame, and verification for sites."""

from fastapi import APIRouter

from vilod.project.widget.records import (
    Claim,
    Inquiry,
    SiteSecret,
    Token,
    Verification,
    Widget,
    WidgetChange,
    WidgetTerms,
)
from vilod.server.context import AsOwner, Open, PathId
from vilod.server.routes.crowd import Key, Secret

router = APIRouter()


@router.get("/campaigns/{campaign_id}/widget")
def get_widget(project: AsOwner, campaign_id: PathId) -> Widget:
    return project.widgets.of(campaign_id)


@router.patch("/campaigns/{campaign_id}/widget")
def change_widget(project: AsOwner, campaign_id: PathId, change: WidgetChange) -> Widget:
    return project.widgets.change(campaign_id, change)


@router.post("/campaigns/{campaign_id}/widget/secret")
def renew_widget_secret(project: AsOwner, campaign_id: PathId) -> SiteSecret:
    """The old secret stops working."""
    return project.widgets.new_secret(campaign_id)


@router.get("/open/crowd/{link}/widget")
def get_widget_terms(project: Open, link: Secret, origin: str = "") -> WidgetTerms:
    return project.widgets.terms(link, origin)


@router.post("/open/crowd/{link}/widget/tokens", status_code=201)
def claim_widget_token(project: Open, link: Secret, claim: Claim, key: Key = "") -> Token:
    """409 if answers are missing, old, or have paid for another token."""
    return project.widgets.claim(link, key, claim)


@router.post("/open/widget/verify")
def verify_widget_token(project: Open, inquiry: Inquiry) -> Verification:
    """For a site's server. 401 for a wrong secret."""
    return project.widgets.verify(inquiry.secret, inquiry.token)
