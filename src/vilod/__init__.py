"""Turn a folder of images into a labelled detection data set and a trained detector."""

from typing import TYPE_CHECKING

from vilod.core.errors import VilodError

if TYPE_CHECKING:
    from vilod.project.project import Project
    from vilod.project.upkeep.doctor import doctor
    from vilod.simulation.study import simulate
    from vilod.team.team import Team

__all__ = ["Project", "Team", "VilodError", "doctor", "simulate"]


def __getattr__(name: str) -> object:
    # Imported on first use, so that `vilod --help` does not wait for the database layer.
    if name == "Project":
        from vilod.project.project import Project

        return Project
    if name == "Team":
        from vilod.team.team import Team

        return Team
    if name == "simulate":
        from vilod.simulation.study import simulate

        return simulate
    if name == "doctor":
        from vilod.project.upkeep.doctor import doctor

        return doctor
    raise AttributeError(name)
