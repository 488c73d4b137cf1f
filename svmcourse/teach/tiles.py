"""Hundreds of similar PNG files, cut into tiles so that what they share is stored once.

class_file.html puts a picture together again, with every pixel as it was.
"""

import base64
import struct
import zlib
from collections.abc import Iterator

import numpy as np

from svmcourse.teach.record import Json

SIDE = 30  # bytes. It divides the panels of a matching problem, so a panel has the same tiles in any place
SIGNATURE = 8  # bytes before a PNG file's first chunk


class Tiles:
    """`numbers` gives each different tile its place among them all."""

    def __init__(self) -> None:
        self.numbers: dict[bytes, int] = {}

    def cut(self, png: bytes) -> Json:
        """The file up to its pixels, how many bytes those take in all and in a row, and their tiles."""
        chunks = [(start, body) for start, kind, body in _chunks(png) if kind == b"IDAT"]
        pixels = np.frombuffer(zlib.decompress(b"".join(body for _, body in chunks)), np.uint8)
        (height,) = struct.unpack_from(">I", png, 20)
        row = -(-pixels.size // height)
        rows = np.pad(pixels, (0, height * row - pixels.size)).reshape(height, row)
        padded = np.pad(rows, [(0, -height % SIDE), (0, -row % SIDE)])
        squares = padded.reshape(-1, SIDE, padded.shape[1] // SIDE, SIDE).swapaxes(1, 2).tobytes()
        tiles = (squares[start : start + SIDE**2] for start in range(0, len(squares), SIDE**2))
        return {
            "head": base64.b64encode(png[: chunks[0][0]]).decode(),
            "size": pixels.size,
            "row": row,
            "tiles": [self.numbers.setdefault(tile, len(self.numbers)) for tile in tiles],
        }


def _chunks(png: bytes) -> Iterator[tuple[int, bytes, bytes]]:
    """Where each chunk starts, its kind, and its body."""
    start = SIGNATURE
    while start < len(png):
        length, kind = struct.unpack_from(">I4s", png, start)
        yield start, kind, png[start + 8 : start + 8 + length]
        start += length + 12
