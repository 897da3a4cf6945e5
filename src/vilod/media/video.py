"""Reading a video as upright RGB frames, and choosing among them."""

import hashlib
import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from PIL import Image

from vilod.core.arrays import Array, Bools
from vilod.core.errors import ImageError, needs_extra
from vilod.core.progress import Progress, silent
from vilod.media.decoding import MAX_PIXELS
from vilod.media.objects import ObjectPath

if TYPE_CHECKING:
    from av import VideoFrame

VIDEO_SUFFIXES = (".mp4", ".m4v", ".mov", ".mkv", ".webm", ".avi")
MAX_FRAMES = 200_000
"""Most frames to look at in one video: two days at one a second."""
# Some of FFmpeg's other formats are playlists, which would open further files and addresses.
OPTIONS = {"format_whitelist": "mov,matroska,avi", "protocol_whitelist": "file"}

COMPARED_SIDE = 480
NOTICEABLE = 24
"""Of 255 levels. Sensor noise and compression stay below it once a frame is scaled down."""
STRAY_PIXELS = 3


@dataclass(frozen=True)
class Frame:
    seconds: float
    """From the video's first frame, to the millisecond."""
    image: Image.Image


def is_video(path: Path) -> bool:
    return path.name.lower().endswith(VIDEO_SUFFIXES)


def file_digest(path: Path) -> str:
    """SHA-256 of a file of any size."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def read_frames(path: Path, every: float = 0, progress: Progress = silent) -> Iterator[Frame]:
    """The first frame of each `every` seconds; with 0, all frames.

    A damaged video gives the frames before the damage, and then an ImageError.
    """
    try:
        import av
    except ImportError as error:
        raise ImageError(f"{path}: {needs_extra('Video', 'video')}") from error
    try:
        file = path.open("rb") if isinstance(path, ObjectPath) else str(path)
        with av.open(file, "r", container_options=OPTIONS) as container:
            if not container.streams.video:
                raise ImageError("The file holds no video.")
            stream = container.streams.video[0]
            stream.codec_context.thread_type = "AUTO"
            length = float((stream.duration or 0) * (stream.time_base or 0))
            length = length or (container.duration or 0) / av.time_base
            period = 1 / float(stream.average_rate or 25)
            if stream.codec_context.width * stream.codec_context.height > MAX_PIXELS:
                raise ImageError(f"A frame is over {MAX_PIXELS // 10**6} million pixels.")
            if length / max(every, period) > MAX_FRAMES:
                raise ImageError(f"That is over {MAX_FRAMES:,} frames. Choose a longer interval.")
            start, seconds, due = None, 0.0, 0.0
            for number, frame in enumerate(container.decode(stream)):
                time = number * period if frame.pts is None else frame.time
                start = time if start is None else start
                seconds = round(time - start, 3)
                if seconds >= due - 1e-6:
                    due = (math.floor(seconds / every + 1e-6) + 1) * every if every else 0
                    progress(f"Reading {path.name}", int(seconds), math.ceil(length))
                    yield Frame(seconds, _upright(frame, float(stream.sample_aspect_ratio or 1)))
            if start is None:
                raise ImageError("The video has no frames.")
            if number + 1 < stream.frames and seconds + 1 < length:
                raise ImageError(f"The video is cut short at {seconds:.1f} of {length:.1f} s.")
    except ImageError as error:
        raise ImageError(f"{path}: {error}") from error
    except av.FFmpegError as error:
        cause = f"The file is not a video that vilod reads, or is damaged ({error.strerror})."
        raise ImageError(f"{path}: {cause}") from error


def distinct(frames: Iterable[Frame], change: float = 0) -> Iterator[Frame]:
    """The frames that differ from the last one given in more than the share `change` of pixels.

    Pixels are counted rather than averaged, so that a small object is enough.
    """
    last = None
    for frame in frames:
        factor = math.ceil(max(frame.image.size) / COMPARED_SIDE)
        pixels = np.asarray(frame.image.reduce(factor), np.int16)
        if last is not None and last.shape == pixels.shape:
            changed = _unexplained(pixels, last) | _unexplained(last, pixels)
            if changed.sum() <= max(STRAY_PIXELS, change * changed.size):
                continue
        last = pixels
        yield frame


def _unexplained(pixels: Array, other: Array) -> Bools:
    """Where a pixel is unlike all those around its place in `other`. A camera's tremor is not."""
    from scipy.ndimage import maximum_filter, minimum_filter

    low, high = (bound(other, (3, 3, 1)) for bound in (minimum_filter, maximum_filter))
    outside = np.maximum(low - pixels, pixels - high).max(axis=2) > NOTICEABLE
    return outside[1:-1, 1:-1]


def _upright(frame: VideoFrame, pixel_aspect: float) -> Image.Image:
    width = max(1, round(frame.width * min(pixel_aspect, 4)))
    image = Image.fromarray(frame.to_ndarray(width=width, format="rgb24"))
    # The matrix, unlike the angle, also tells of a front camera's mirroring.
    if (matrix := frame.side_data.get("DISPLAYMATRIX")) is not None:
        a, b, _, c, d = np.frombuffer(bytes(matrix), np.int32)[:5].tolist()
        if abs(b) > abs(a):
            image, a, d = image.transpose(Image.Transpose.TRANSPOSE), c, b
        if a < 0:
            image = image.transpose(Image.Transpose.FLIP_LEFT_RIGHT)
        if d < 0:
            image = image.transpose(Image.Transpose.FLIP_TOP_BOTTOM)
    return image
