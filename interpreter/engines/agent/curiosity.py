"""Which situations an agent has not yet tried an action in.

A situation is some cells in a row, as the action faces them: any three, or a thing that moves and
the whole crowd ahead of it, such as a row of crates and what lies behind them. Rules are least
sure of those that they have not met. To seek them also leads to grids unlike any seen, and so to
rewards.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from functools import cache, reduce

import numpy as np

from ...core.boards import Bools, Ints
from .directions import WAYS, Heading
from .evidence import Trial
from .rules import MOST_CHANGED, OFF_GRID, Cells, cells_of

_SLOTS, _BASE = 1_048_573, 1031  # situations are hashed; a collision only skips one of them
_RESTLESS = 0.25  # a thing moves if it changes at least so often, beside the busiest


class Curiosity:
    def __init__(self, headings: Mapping[str, Heading]) -> None:
        self._headings = headings
        self._tried: dict[tuple[str, str], Bools] = defaultdict(lambda: np.zeros(_SLOTS, np.bool_))
        self._seen: Counter[str] = Counter()
        self._changed: Counter[str] = Counter()

    def note(self, trial: Trial) -> None:
        before, after = "".join(trial.before), "".join(trial.after)
        self._seen.update(before)
        self._changed.update(old for old, new in zip(before, after, strict=True) if old != new)
        family, way = self._headings[trial.action]
        flat, rays = _flat(cells_of([trial.before]))
        triples = _triples(flat, rays)[:, :, WAYS.index(way)]
        self._tried[family, "triples"][triples] = self._tried[trial.action, "own"][triples] = True
        self._tried[family, "crowds"][self._crowds(flat, rays)[1][:, WAYS.index(way)]] = True

    def untried(self, cells: Cells, thorough: bool) -> Ints:
        """By grid and action: how many triples its family has not met.

        If `thorough`: how many triples the action itself has not, and crowds its family.
        """
        flat, rays = _flat(cells)
        triples, counts = _triples(flat, rays), []
        grids, crowds = self._crowds(flat if thorough else flat[:0], rays)
        for action, (family, way) in self._headings.items():
            tried = self._tried[(action, "own") if thorough else (family, "triples")]
            new = grids[~self._tried[family, "crowds"][crowds[:, WAYS.index(way)]]]
            counts.append(np.bincount(new, minlength=len(cells)))
            counts[-1] += (~tried[triples[:, :, WAYS.index(way)]]).sum(axis=1)
        return np.array(counts).T

    def _crowds(self, flat: Ints, rays: Ints) -> tuple[Ints, Ints]:
        """For each thing that moves: its grid, and by direction the row up to the open ground."""
        rates = {symbol: count / self._seen[symbol] for symbol, count in self._changed.items()}
        ground = max(self._seen, key=self._seen.__getitem__, default=chr(OFF_GRID))
        least = max(rates.values(), default=0) * _RESTLESS
        movers = [ord(symbol) for symbol in rates if rates[symbol] >= least and symbol != ground]
        grids, firsts = np.nonzero((flat[:, :, None] == movers).any(axis=2))
        rows = flat[grids[:, None], rays[:, firsts]]
        rows[1:][np.logical_or.accumulate(rows[:-1] == ord(ground))] = OFF_GRID
        return grids, _slots(rows)


def _flat(cells: Cells) -> tuple[Ints, Ints]:
    """Each grid as a row, with one more cell for all that is off it; and their rays."""
    flat = np.full((len(cells), cells[0].size + 1), OFF_GRID, np.int64)
    flat[:, :-1] = cells.reshape(len(cells), -1)
    return flat, _rays(*cells.shape[1:])


def _triples(flat: Ints, rays: Ints) -> Ints:
    """By grid, first cell and direction."""
    return _slots(flat.take(ray, axis=1) for ray in rays[:3])


def _slots(symbols: Iterable[Ints]) -> Ints:
    return reduce(lambda code, symbol: code * _BASE + symbol, symbols) % _SLOTS


@cache
def _rays(rows: int, cols: int) -> Ints:
    """By distance, cell and direction: the cell that lies there, or -1 off the grid."""
    steps = np.arange(MOST_CHANGED)[:, None, None, None] * np.array([way.step for way in WAYS])
    row, col = np.moveaxis(np.argwhere(np.ones((rows, cols)))[:, None] + steps, -1, 0)
    return np.where((row >= 0) & (row < rows) & (col >= 0) & (col < cols), row * cols + col, -1)
