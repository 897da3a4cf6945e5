"""The built-in synthetic sample: landscapes with balloons, houses and trees."""

import math
import random
from pathlib import Path

from PIL import Image, ImageDraw, ImageOps

from vilod.core.errors import VilodError

WIDTH, HEIGHT = 640, 480
Colour = tuple[int, int, int]
Area = tuple[float, float, float, float]

# Sky above, sky at the horizon, far hills, ground. Each makes its own region of the map.
WEATHERS: list[tuple[Colour, Colour, Colour, Colour]] = [
    ((70, 140, 225), (200, 230, 250), (125, 170, 165), (150, 200, 105)),
    ((95, 85, 160), (255, 190, 130), (150, 110, 140), (165, 155, 90)),
    ((140, 170, 205), (230, 236, 244), (175, 192, 214), (240, 244, 250)),
    ((60, 160, 205), (250, 235, 200), (210, 155, 115), (235, 200, 140)),
]
BRIGHT: list[Colour] = [(225, 60, 60), (245, 150, 30), (40, 95, 200), (145, 65, 175)]
WALLS: list[Colour] = [(250, 225, 170), (225, 140, 110), (150, 190, 225), (240, 190, 195)]
ROOFS: list[Colour] = [(165, 55, 45), (75, 80, 100), (115, 75, 55)]
LEAVES: list[Colour] = [(40, 115, 60), (65, 135, 50), (30, 100, 80)]
WOOD: Colour = (105, 70, 45)


def generate_sample(folder: Path, count: int = 120, seed: int = 0) -> None:
    """Writes unlabelled scenes. The same seed gives the same files."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for number in range(1, count + 1):
            scene = _scene(random.Random(f"{seed}/{number}"))
            scene.save(folder / f"synthetic-{number:03}.jpg", quality=90)
    except OSError as error:
        raise VilodError(f"Can't write the sample to {folder}: {error.strerror}.") from error


class _Pen:
    """Draws within an area, in coordinates from 0 to 1."""

    def __init__(self, image: Image.Image, area: Area) -> None:
        self._draw = ImageDraw.Draw(image)
        self._area = area

    def _at(self, values: tuple[float, ...]) -> list[float]:
        x1, y1, x2, y2 = self._area
        return [y1 + v * (y2 - y1) if i % 2 else x1 + v * (x2 - x1) for i, v in enumerate(values)]

    def oval(self, colour: Colour, *corners: float) -> None:
        self._draw.ellipse(self._at(corners), colour)

    def block(self, colour: Colour, *corners: float) -> None:
        self._draw.rectangle(self._at(corners), colour)

    def shape(self, colour: Colour, *points: float) -> None:
        self._draw.polygon(self._at(points), colour)


def _scene(rng: random.Random) -> Image.Image:
    top, haze, hills, ground = rng.choice(WEATHERS)
    # Drawn at twice the size, because Pillow's shapes have hard edges.
    width, height = 2 * WIDTH, 2 * HEIGHT
    sky = ImageOps.colorize(Image.linear_gradient("L").crop((0, 0, 1, 256)), top, haze)
    image = sky.resize((width, height), Image.Resampling.NEAREST)
    for _ in range(rng.randint(1, 4)):
        x, y, size = rng.uniform(-0.1, 0.9) * width, rng.uniform(0, 0.3) * height, rng.random()
        pen = _Pen(image, (x, y, x + 180 + 160 * size, y + 60 + 50 * size))
        for puff in ((0, 0.45, 1, 1), (0.15, 0.15, 0.55, 0.9), (0.4, 0, 0.8, 0.9)):
            pen.oval(_mix(haze, (255, 255, 255), 0.6), *puff)
    land = _Pen(image, (0, 0, width, height))
    for level, colour in ((0.5, hills), (0.57, _mix(hills, ground, 0.55)), (0.64, ground)):
        waves, phase = rng.uniform(3, 9), rng.uniform(0, math.tau)
        ridge = [(i / 60, level + 0.03 * math.sin(phase + waves * i / 60)) for i in range(61)]
        land.shape(colour, *(value for point in ridge for value in point), 1, 1, 0, 1)

    # Each object has a column of its own, so that none hides another.
    for column in rng.sample(range(4), rng.randint(1, 4)):
        draw, aspect = rng.choice([(_balloon, 1.4), (_house, 0.9), (_tree, 1.35)])
        across = rng.uniform(0.13, 0.225) * width
        left = column * width / 4 + rng.uniform(12, width / 4 - across - 12)
        if draw is _balloon:
            bottom = across * aspect + rng.uniform(0.03, 0.2) * height
        else:
            bottom = rng.uniform(0.72, 0.96) * height
        draw(_Pen(image, (left, bottom - across * aspect, left + across, bottom)), rng)
    return image.reduce(2)


def _balloon(pen: _Pen, rng: random.Random) -> None:
    colour = rng.choice(BRIGHT)
    for x in (0.415, 0.57):
        pen.block(WOOD, x, 0.78, x + 0.015, 0.9)
    pen.shape(colour, 0.11, 0.56, 0.89, 0.56, 0.6, 0.8, 0.4, 0.8)
    for stripe, half in enumerate((0.5, 0.38, 0.24, 0.08)):
        pen.oval((255, 240, 205) if stripe % 2 else colour, 0.5 - half, 0, 0.5 + half, 0.7)
    pen.shape(_mix(WOOD, (255, 200, 120), 0.3), 0.38, 0.88, 0.62, 0.88, 0.59, 1, 0.41, 1)


def _house(pen: _Pen, rng: random.Random) -> None:
    wall, roof = rng.choice(WALLS), rng.choice(ROOFS)
    pen.block(_mix(roof, (0, 0, 0), 0.25), 0.68, 0.06, 0.78, 0.35)
    pen.block(_mix(wall, (0, 0, 0), 0.25), 0.08, 0.42, 0.92, 1)
    pen.block(wall, 0.095, 0.49, 0.905, 0.985)
    pen.shape(roof, 0, 0.45, 0.5, 0, 1, 0.45)
    pen.block(WOOD, 0.42, 0.64, 0.58, 1)
    for x in (0.17, 0.66):
        pen.block((255, 255, 255), x - 0.015, 0.585, x + 0.185, 0.815)
        for left, top in ((x, 0.6), (x + 0.092, 0.6), (x, 0.708), (x + 0.092, 0.708)):
            pen.block((65, 100, 140), left, top, left + 0.078, top + 0.092)


def _tree(pen: _Pen, rng: random.Random) -> None:
    leaves = rng.choice(LEAVES)
    pen.shape(WOOD, 0.45, 0.5, 0.55, 0.5, 0.59, 1, 0.41, 1)
    crown = ((0, 0.28, 0.56, 0.72), (0.44, 0.26, 1, 0.72), (0.16, 0, 0.84, 0.55))
    for layer, corners in enumerate(crown):
        pen.oval(_mix(leaves, (200, 235, 130), 0.1 * layer), *corners)
    for _ in range(7):
        x, y = rng.uniform(0.2, 0.7), rng.uniform(0.14, 0.56)
        pen.oval(_mix(leaves, (200, 235, 130), 0.35), x, y, x + 0.1, y + 0.05)


def _mix(a: Colour, b: Colour, share: float) -> Colour:
    red, green, blue = (round(x + (y - x) * share) for x, y in zip(a, b, strict=True))
    return red, green, blue
