"""The videos and large images that a project holds in pieces."""

from collections.abc import Sequence

import numpy as np
from sqlalchemy import func, select
from sqlalchemy.orm import Session

from vilod.core.arrays import Ints
from vilod.media.images import ImageFile
from vilod.project.records import FrameSource, TileSource
from vilod.project.workspace import Workspace
from vilod.store.schema import ImageRow, OriginalRow


def first_pieces(workspace: Workspace, session: Session) -> list[tuple[OriginalRow, int]]:
    """Each original that still has pieces, with the id of its first."""
    originals = {row.key: row for row in session.scalars(select(OriginalRow))}
    found = []
    for key in (ImageRow.video_key, ImageRow.whole_key) if originals else ():
        pieces = select(key, func.min(ImageRow.id)).filter_by(project_id=workspace.id)
        for name, first in session.execute(pieces.where(key.is_not(None)).group_by(key)):
            found.append((originals[str(name)], first))
    return found


def originals_by_key(workspace: Workspace, session: Session) -> dict[str, OriginalRow]:
    return {row.key: row for row, _ in first_pieces(workspace, session)}


def whole_file(workspace: Workspace, row: ImageRow | OriginalRow) -> ImageFile:
    size = (
        (row.width, row.height)
        if isinstance(row, ImageRow)
        else (row.cut["width"], row.cut["height"])
    )
    return ImageFile(workspace.path(row.uri), row.digest, *size)


def frame_source(workspace: Workspace, session: Session, image: ImageRow) -> FrameSource | None:
    if image.video_key is None:
        return None
    return FrameSource(
        video=_place(workspace, session, image.video_key), seconds=image.seconds or 0
    )


def tile_source(workspace: Workspace, session: Session, image: ImageRow) -> TileSource | None:
    if image.whole_key is None:
        return None
    whole = _place(workspace, session, image.whole_key)
    return TileSource(image=whole, x=image.tile_x or 0, y=image.tile_y or 0)


def _place(workspace: Workspace, session: Session, key: str) -> str:
    return str(workspace.path(session.scalars(select(OriginalRow.uri).filter_by(key=key)).one()))


def kinship(images: Sequence[ImageRow], most_frames: float) -> Ints:
    """A group number that equal files, the tiles of an image and a video's frames share.

    A video of over `most_frames` could go nowhere as one group, so it is taken in stretches.
    """
    from vilod.learn.groups import connected, sharing, stretches

    videos: dict[str, list[int]] = {}
    for index, image in enumerate(images):
        if image.video_key:
            videos.setdefault(image.video_key, []).append(index)
    runs: list[int | None] = [None] * len(images)
    for frames in videos.values():
        for run in stretches(np.array([images[i].seconds for i in frames]), most_frames):
            for place in run.tolist():
                runs[frames[place]] = frames[run[0]]
    # Blank tiles have the same bytes in any image, and would tie all images together.
    files = [image.whole_key or image.digest for image in images]
    return connected(len(images), sharing(files), sharing(runs))
