"""A world's state as an array of pixels, for Gymnasium's `rgb_array` mode."""

import random
import textwrap
from functools import lru_cache
from typing import Protocol

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from ..core.dynamics import Chooser, State
from .colours import LIT, symbol_fill
from .scenes import Scene, Stage, Visible

_SIDE, _LARGEST_CELL = 512, 32  # pixels
_LINE, _LETTERS, _TEXT_WIDTH = 18, 40, 320
_MOST_LINES = 40
_BLOCK = 16  # video encoders want sides that are multiples of this
_FONT = ImageFont.load_default(14)


class Startable(Visible, Protocol):
    def initial(self, choose: Chooser, /) -> State: ...


class Camera:
    """Every frame has the size that a start needs, as a video must. One that needs more shrinks."""

    def __init__(self, world: Startable) -> None:
        self._stage = Stage(world)
        width, height = self._drawn(world.initial(random.Random(0).choice)).size
        self._size = width + -width % _BLOCK, height + -height % _BLOCK

    def pixels(self, state: State) -> NDArray[np.uint8]:
        drawn, frame = self._drawn(state), Image.new("RGB", self._size, "white")
        drawn.thumbnail(self._size)
        frame.paste(drawn)
        return np.array(frame)

    def _drawn(self, state: State) -> Image.Image:
        """The boards, then the variables that no board shows."""
        texts = [f"{name} = {text}" for name, text in self._stage.rest(state).items()]
        lines = [line for text in texts for line in textwrap.wrap(text, _LETTERS)]
        parts = [*map(_board, self._stage.scenes(state)), *map(_line, lines[:_MOST_LINES])]
        parts = parts or [_line("")]
        size = max(part.width for part in parts), sum(part.height for part in parts)
        whole, top = Image.new("RGB", size, "white"), 0
        for part in parts:
            whole.paste(part, (0, top))
            top += part.height
        return whole


def _board(scene: Scene) -> Image.Image:
    rows = len(scene.ground) // scene.cols
    size = max(1, min(_LARGEST_CELL, _SIDE // max(rows, scene.cols)))
    board = Image.new("RGB", (scene.cols * size, rows * size))
    for cell, ground in enumerate(scene.ground):
        tile = _tile(ground, scene.legend.get(ground, ""), scene.pieces.get(cell), size)
        board.paste(tile, (cell % scene.cols * size, cell // scene.cols * size))
    return board


@lru_cache(maxsize=1024)
def _tile(ground: str, meaning: str, piece: str | None, size: int) -> Image.Image:
    tile = Image.new("RGB", (size, size), symbol_fill(ground, meaning))
    pen, inside = ImageDraw.Draw(tile), (0, 0, size - 1, size - 1)
    if piece:
        pen.ellipse(inside, LIT if piece == "@" else symbol_fill(piece), "black")
    if size >= _LARGEST_CELL // 4 and (text := piece or ground) != "#":
        text = text[0] if text.isidentifier() else text
        font = ImageFont.load_default(size * min(0.6, 1.5 / len(text)))
        pen.text((size / 2, size / 2), text, "black", font, anchor="mm")
        pen.rectangle((-1, -1, size - 1, size - 1), outline="white")
    return tile


@lru_cache(maxsize=1024)
def _line(text: str) -> Image.Image:
    line = Image.new("RGB", (max(_TEXT_WIDTH, int(_FONT.getlength(text)) + 8), _LINE), "white")
    ImageDraw.Draw(line).text((4, 0), text, "black", _FONT)
    return line
