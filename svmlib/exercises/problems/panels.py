"""Draw four models side by side. They are drawn once, and their pixels are then moved into any order."""

import base64
import io
from collections.abc import Callable, Sequence
from functools import cache

from PIL import Image

from svmlib import Model
from svmlib.exercises.problems.paper import QUICK
from svmlib.plots import figure, plane, points, style, surface

Models = Callable[[int], Sequence[Model]]  # from the number of a data set

SIZE = (4.4, 4.8)  # inches
CORNERS = ((0, 0), (0.5, 0), (0, 0.5), (0.5, 0.5))  # of each panel with its title, from the top left
TITLE = 0.05  # the share of the picture's height that a title takes


@cache
def png(models: Models, data_set: int, order: tuple[int, ...], letters: str, margins: bool) -> bytes:
    """The panels show the models with the indices in `order`, under these letters."""
    drawn = _drawn(models, data_set, letters, margins)
    width, height = drawn.size
    boxes = [
        (round(x * width), round((y + TITLE) * height), round((x + 0.5) * width), round((y + 0.5) * height))
        for x, y in CORNERS
    ]
    picture = drawn.copy()
    for box, index in zip(boxes, order):
        picture.paste(drawn.crop(boxes[index]), box[:2])
    file = io.BytesIO()
    picture.save(file, "png", compress_level=QUICK)
    return file.getvalue()


@cache
def _drawn(models: Models, data_set: int, letters: str, margins: bool) -> Image.Image:
    picture, axes = figure("", 2, 2, SIZE)
    picture.set_layout_engine("none")
    for ax, letter, (x, y), model in zip(axes, letters, CORNERS, models(data_set)):
        ax.set_position((x + 0.01, 0.505 - y, 0.48, 0.49 - TITLE))
        plane(ax, model.X, names=("", ""), pad=0.1, equal=True)
        ax.set(xticks=[], yticks=[])
        picture.text(x + 0.25, 1.01 - y - TITLE, letter, ha="center", fontsize=style.FONT + 1)
        surface(ax, model.decision_grid, margins)
        points(ax, model.X, model.y, 0.7)
    data, _ = picture.still()
    return Image.open(io.BytesIO(base64.b64decode(data["image/png"])))
