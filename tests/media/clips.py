"""Small videos and photo-like pictures."""

import av
import numpy as np
from PIL import Image


def scene(seed, size=(320, 240)):
    """Smooth, as photos are, and unlike any other seed's."""
    cells = np.random.default_rng(seed).integers(256, size=(6, 8, 3), dtype=np.uint8)
    return Image.fromarray(cells).resize(size, Image.Resampling.BICUBIC)


def write_video(path, images, rate=10, rotation=0, mirrored=False, **options):
    path.parent.mkdir(parents=True, exist_ok=True)
    with av.open(str(path), "w", options=options) as container:
        stream = container.add_stream("libx264", rate=rate, options={"preset": "ultrafast"})
        stream.codec_context.width, stream.codec_context.height = images[0].size
        if rotation or mirrored:
            stream.set_display_rotation(rotation, hflip=mirrored)
        for image in images:
            container.mux(stream.encode(av.VideoFrame.from_image(image)))
        container.mux(stream.encode())
    return path
