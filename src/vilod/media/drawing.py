"""Pictures and videos with boxes on them, for a person to look at."""

import colorsys
from collections.abc import Callable, Generator, Sequence
from contextlib import contextmanager
from fractions import Fraction
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from vilod.core.arrays import Floats, Ints

GOLDEN = 0.618
"""A step around the hues that never comes back to one."""
MILLISECOND = Fraction(1, 1000)


def with_boxes(
    image: Image.Image, boxes: Floats, classes: Ints, captions: Sequence[str]
) -> Image.Image:
    """The first box is drawn on top."""
    drawn, line = image.copy(), max(2, max(image.size) // 400)
    pen, font = ImageDraw.Draw(drawn), ImageFont.load_default(6 * line)
    for box, kind, caption in list(zip(boxes.tolist(), classes, captions, strict=True))[::-1]:
        colour = tuple(round(255 * c) for c in colorsys.hsv_to_rgb(kind * GOLDEN + 0.55, 0.65, 1))
        pen.rectangle(box, outline=colour, width=line)
        corner = box[0] + line, max(box[1] - 7 * line, 0)
        left, top, right, bottom = pen.textbbox(corner, caption, font)
        pen.rectangle((left - line, top - line, right + line, bottom + line), colour)
        pen.text(corner, caption, "black", font)
    return drawn


@contextmanager
def video_writer(path: Path) -> Generator[Callable[[Image.Image, float], None]]:
    """Yields a function that adds a frame at so many seconds. The first frame sets the size."""
    import av

    with av.open(str(path), "w", "mp4") as container:
        stream = container.add_stream("libx264", time_base=MILLISECOND)
        codec = stream.codec_context

        def add(image: Image.Image, seconds: float) -> None:
            if not codec.is_open:
                codec.width, codec.height = (side + side % 2 for side in image.size)
            frame = av.VideoFrame.from_image(image)
            frame.pts, frame.time_base = round(1000 * seconds), MILLISECOND
            container.mux(stream.encode(frame))

        yield add
        container.mux(stream.encode())
