"""Who may do what. Each role may do all that the ones before it may."""

from typing import Literal, get_args

Role = Literal["labeler", "reviewer", "owner"]
Rank = Literal["labeler", "reviewer", "owner", "administrator"]
"""A role in a project, or the server's administrator, who ranks above the owner in each."""


def covers(held: Rank, needed: Rank) -> bool:
    ranks = get_args(Rank)
    return ranks.index(held) >= ranks.index(needed)
