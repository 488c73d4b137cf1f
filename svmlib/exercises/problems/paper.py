"""Draw a sketch on squared paper. A class needs hundreds, so each mark is drawn once and then stamped."""

import io
from functools import cache
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from PIL import Image

from svmlib.plots import figure, graph, key, marks, points, style
from svmlib.plots.panels import with_palette

QUICK = 3  # compresses in a third of the usual time, to a file that is a fifth larger
LOOKS = {
    "sample": style.SAMPLE,
    "ring": style.FREE | {"ms": 17},
    "box": style.BOUNDED | {"ms": 15},
}


def png(reach: int, X: list, y: list, line: list, ringed: list, boxed: list) -> bytes:
    """The fields of a `Sketch`, on paper that runs from −reach to reach."""
    paper = _paper(reach, classes=bool(y))
    picture = paper.ruled(line)
    stamps = [("box", X[i - 1]) for i in boxed]
    stamps += zip(["positive" if label > 0 else "negative" for label in y] or ["sample"] * len(X), X)
    stamps += [("ring", X[i - 1]) for i in ringed]
    stamps += [(str(number), x) for number, x in enumerate(X, 1)]
    for mark, at in stamps:
        paper.stamp(picture, mark, at)
    file = io.BytesIO()
    picture.quantize(palette=paper.palette, dither=Image.Dither.NONE).save(file, "png", compress_level=QUICK)
    return file.getvalue()


class _Paper:
    """A panel with a grid, and the marks that have been drawn at its origin."""

    def __init__(self, reach: int, classes: bool) -> None:
        picture, (ax,) = figure("", size=(4.2, 4.4 if classes else 4.1))
        picture.set_dpi(110)
        ticks, limits = range(-reach, reach + 1), (-reach - 0.8, reach + 0.8)
        names = ("x₁", "x₂") if classes else ("x", "y")
        graph(ax, *names, xticks=ticks, yticks=ticks, xlim=limits, ylim=limits, aspect="equal")
        ax.grid(color=style.PALE, lw=0.7)
        marks.vertical(ax, 0, color=style.GREY, lw=1)
        marks.horizontal(ax, 0, color=style.GREY, lw=1)
        if classes:
            key(picture, style.class_key("y = −1", "y = +1"))
        self._ax: Axes = ax
        canvas: Any = picture.canvas
        canvas.draw()
        self._canvas, self._blank = canvas, canvas.copy_from_bbox(picture.bbox)
        self._furniture = set(ax.get_children())
        self._stamps: dict[str, tuple[Image.Image, int, int]] = {}
        self.palette = with_palette(self.ruled([]))  # the labels hold every grey, and the key both colours

    def ruled(self, line: list) -> Image.Image:
        """The paper, with the lines on which w₁x₁ + w₂x₂ + b is 0 and ±1."""
        self._canvas.restore_region(self._blank)
        if line:
            w1, w2, b = line
            contours = marks.Contours(self._ax, lambda x1, x2: w1 * x1 + w2 * x2[:, None] + b, resolution=2)
            contours.lines([0], **style.BOUNDARY)
            contours.lines([-1, 1], **style.MARGIN)
        return self._inked().convert("RGB")

    def stamp(self, picture: Image.Image, mark: str, at: list) -> None:
        if mark not in self._stamps:
            self._stamps[mark] = self._cut(mark)
        stamp, left, top = self._stamps[mark]
        origin, place = self._ax.transData.transform([(0, 0), at]).round().astype(int)
        right, up = (place - origin).tolist()
        picture.paste(stamp, (left + right, top - up), stamp)

    def _cut(self, mark: str) -> tuple[Image.Image, int, int]:
        """A mark at the origin with nothing behind it, and its left and top edges."""
        self._canvas.get_renderer().clear()
        if mark in LOOKS:
            marks.dots(self._ax, [0, 0], **LOOKS[mark])
        elif mark.isdigit():
            marks.label(self._ax, [0.38, 0.38], mark, bbox=dict(fc="white", ec="none", pad=0.5))
        else:
            points(self._ax, [[0, 0]], [1 if mark == "positive" else -1], 1.2)
        drawn = self._inked()
        box: Any = drawn.getbbox()
        return drawn.crop(box), box[0], box[1]

    def _inked(self) -> Image.Image:
        """Draw what has been added to the panel, take it off again, and return the canvas."""
        for artist in self._ax.get_children():
            if artist not in self._furniture:
                self._ax.draw_artist(artist)
                artist.remove()
        return Image.fromarray(np.asarray(self._canvas.buffer_rgba()))


_paper = cache(_Paper)
