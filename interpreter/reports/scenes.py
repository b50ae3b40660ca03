"""What a world's state looks like: its maps, masks and cells laid over each other on one board."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, Protocol

from ..check import ir, types, values
from ..core.dynamics import State
from .values import written

Shape = tuple[int, int]

BLANK = "."
_PLAYER = "@"


class Scene(NamedTuple):
    """One board. Cells are numbered in reading order."""

    cols: int
    ground: Sequence[str]
    pieces: Mapping[int, str] = {}  # the glyph of what stands on a cell
    legend: Mapping[str, str] = {}  # what each glyph stands for
    see_through: bool = False  # the ground can change, so a piece must not hide it
    name: str = ""  # of the variable that the ground shows

    @classmethod
    def of(cls, rows: Sequence[Sequence[object]]) -> "Scene":
        return cls(len(rows[0]), [written(cell) for row in rows for cell in row])

    @property
    def floor(self) -> str:
        """The symbol of bare ground."""
        return " " if " " in self.ground else BLANK

    def lines(self, style: Callable[[str, "Scene", int], str] = lambda text, *_: text) -> list[str]:
        cells = list(self.ground)
        for cell, glyph in self.pieces.items():
            cells[cell] = glyph + cells[cell] if self.see_through else glyph
        width = max(map(len, self.ground)) + bool(self.see_through and self.legend)
        cells = [style(text.rjust(width), self, cell) for cell, text in enumerate(cells)]
        starts = range(0, len(cells), self.cols)
        return [" ".join(cells[start : start + self.cols]).rstrip() for start in starts]


class Visible(Protocol):
    @property
    def ir(self) -> ir.World: ...

    @property
    def constants(self) -> Mapping[str, Any]: ...


class _Layer(NamedTuple):
    """A mask, or one cell."""

    name: str
    cells: frozenset[int]
    single: bool


class Stage:
    """Draws the states of one world. Constant maps and masks of a board's size are its scenery."""

    def __init__(self, world: Visible) -> None:
        self._state = world.ir.state
        self._shown = [var for var in self._state if var is not world.ir.stopped]
        self._constants = world.constants
        self._starts = {
            node.var: node.value
            for node in ir.walk(*world.ir.start)
            if isinstance(node, ir.Assign) and isinstance(node.value, ir.Const)
        }

    def text(self, state: State) -> str:
        """The boards, then the variables that no board shows."""
        lines = [line for scene in self.scenes(state) for line in (*scene.lines(), "")]
        lines += [f"{name} = {text}" for name, text in self.rest(state).items()]
        return "\n".join(lines).rstrip("\n")

    def rest(self, state: State) -> dict[str, str]:
        held = dict(zip(self._state, state, strict=True))
        return {
            var.name: values.show(var.type, held[var])
            for var in self._shown
            if _shape(var.type) is None or held[var] is None or _says_more(var.type)
        }

    def scenes(self, state: State) -> list[Scene]:
        held = dict(zip(self._state, state, strict=True))
        scenes = []
        for shape in dict.fromkeys(filter(None, (_shape(var.type) for var in self._shown))):
            here = {var: held[var] for var in self._shown if _shape(var.type) == shape}
            scenes += self._scenes_of(shape, here)
        return scenes

    def meanings(self, scene: Scene) -> dict[str, str]:
        """What each of its symbols and pieces stands for, where the world says."""
        members = {text: text for text in scene.ground if text.isidentifier() and len(text) > 1}
        for var in self._shown:
            item = var.type.item if types.is_drawable(var.type) else None
            if var.name == scene.name and isinstance(item, types.Enum):
                members = dict(zip(item.glyphs, item.members, strict=True))
        return self._regions(scene) | members | dict(scene.legend)

    def _regions(self, scene: Scene) -> dict[str, str]:
        """For each symbol of a fixed ground, the smallest constant mask that has its cells."""
        shape = len(scene.ground) // scene.cols, scene.cols
        masks = [
            layer
            for name, constant in self._constants.items()
            if types.is_mask(constant.type) and _shape(constant.type) == shape
            for layer in _layers(name, constant.type, constant.value)
        ]
        every = frozenset(range(len(scene.ground)))
        masks += [_Layer(f"not {mask.name}", every - mask.cells, False) for mask in masks]
        found = {}
        for symbol in [] if scene.name else sorted({*scene.ground} - {scene.floor}):
            cells = {cell for cell, each in enumerate(scene.ground) if each == symbol}
            if around := [mask for mask in masks if cells <= mask.cells]:
                found[symbol] = min(around, key=lambda mask: len(mask.cells)).name
        return found

    def _scenes_of(self, shape: Shape, held: Mapping[ir.Var, Any]) -> list[Scene]:
        boards = [var for var in held if types.is_board(var.type)]
        grounds = [var for var in boards if not types.is_mask(var.type)]
        grounds = grounds or (boards if len(held) == 1 else [])
        drawn = [Scene(shape[1], _texts(var.type, held[var]), name=var.name) for var in grounds]
        movers = [var for var in held if var not in grounds]
        layers = [layer for var in movers for layer in _layers(var.name, var.type, held[var])]
        if drawn:
            return [_with_pieces(drawn[0]._replace(see_through=True), layers, {}), *drawn[1:]]
        scenery, glyphs = self._scenery(shape, movers)
        return [_with_pieces(scenery, layers, glyphs)]

    def _scenery(self, shape: Shape, movers: list[ir.Var]) -> tuple[Scene, dict[str, str]]:
        """The ground, and the glyphs that a map gives to what starts on it."""
        fixed = {name: c for name, c in self._constants.items() if _shape(c.type) == shape}
        layers = [layer for name, c in fixed.items() for layer in _layers(name, c.type, c.value)]
        maps = [c for c in fixed.values() if types.is_drawable(c.type)]
        if not maps:
            bare = Scene(shape[1], [BLANK] * (shape[0] * shape[1]))
            marked = _with_pieces(bare, layers, {}, moving=False)
            ground = [marked.pieces.get(cell, BLANK) for cell in range(len(bare.ground))]
            return Scene(shape[1], ground, {}, marked.legend), {}
        starts = [
            layer
            for var in movers
            if var in self._starts
            for layer in _layers(var.name, var.type, self._starts[var].value)
        ]
        masks = [layer for layer in layers if not layer.single]
        ground, glyphs = _without_starts(_texts(maps[0].type, maps[0].value), starts, masks)
        return Scene(shape[1], ground), glyphs


def _shape(type: types.Type) -> Shape | None:
    """The size of the grid, for a board, a cell, or what holds cells."""
    if types.is_board(type):
        type = type.index
    elif isinstance(record := types.plain(type), types.Struct):
        return next(filter(None, map(_shape, record.fields)), None)
    elif isinstance(type, types.Table | types.List):
        return None if types.is_board(type.item) else _shape(type.item)
    type = types.plain(type)
    return (type.rows, type.cols) if isinstance(type, types.Cell) else None


def _says_more(type: types.Type) -> bool:
    """Whether it holds a record or a list, of which a picture shows only the places."""
    item = types.inner(type)
    return isinstance(type, types.Struct | types.List) or bool(item and _says_more(item))


def _texts(type: types.Type, board: Any) -> list[str]:
    assert isinstance(type, types.Table)
    if types.is_mask(type) or types.is_drawable(type):
        return list("".join(values.decoder(type)(board)))
    return [BLANK if entry is None else values.show(type.item, entry) for entry in board]


def _layers(name: str, type: types.Type, value: Any) -> Iterator[_Layer]:
    if types.is_mask(type):
        bits = enumerate(reversed(f"{value:b}"))
        yield _Layer(name, frozenset(cell for cell, bit in bits if bit == "1"), single=False)
    elif isinstance(record := types.plain(type), types.Struct):
        for field, held in zip(record.fields, value or (), strict=False):
            if _shape(field) == _shape(record):
                yield from _layers(name, field, held)
    elif isinstance(type, types.List) and isinstance(type.item, types.Cell):
        yield _Layer(name, frozenset(value[1:]), single=False)
        yield _Layer(f"first of {name}", frozenset(value[:1]), single=True)
    elif isinstance(type, types.List):
        for index, item in enumerate(value):
            yield from _layers(f"{name}[{index}]", type.item, item)
    elif not isinstance(type, types.Table):
        yield _Layer(name, frozenset({value} - {None}), single=True)
    elif not types.is_board(type):
        for index, cell in zip(types.values(type.index) or (), value, strict=True):
            yield from _layers(f"{name}[{values.show(type.index, index)}]", type.item, cell)


def _with_pieces(
    scene: Scene, layers: list[_Layer], given: Mapping[str, str], moving: bool = True
) -> Scene:
    """Cells are drawn over masks. The first of a world's own cells is taken for the player."""
    pieces: dict[int, str] = {}
    legend = dict(scene.legend)
    for layer in sorted(layers, key=lambda layer: layer.single):
        letters = layer.name.rpartition("[")[2].rstrip("]")
        letters = letters.upper() if moving else letters.lower()
        player = _PLAYER if layer.single and moving and "[" not in layer.name else ""
        wishes = given.get(layer.name, "") + player + letters + "*+%&"
        glyph = next((each for each in wishes if each not in legend), "?")
        legend[glyph] = layer.name
        pieces |= dict.fromkeys(layer.cells, glyph)
    return scene._replace(pieces=pieces, legend=legend)


def _without_starts(
    symbols: list[str], starts: list[_Layer], masks: list[_Layer]
) -> tuple[list[str], dict[str, str]]:
    """A symbol that only marks where something starts gives way to the ground beneath it.

    That ground is the commonest other symbol that lies in the same constant masks.
    """
    places = {s: {c for c, each in enumerate(symbols) if each == s} for s in set(symbols)}
    commonest = [symbol for symbol, _ in Counter(symbols).most_common()]
    owners = {s: layer for s in commonest for layer in starts if places[s] <= layer.cells}
    kinds = {s: [places[s] <= mask.cells for mask in masks] for s in commonest}
    beneath = {
        marker: next((s for s in commonest if s not in owners and kinds[s] == kinds[marker]), BLANK)
        for marker in owners
    }
    glyphs = {layer.name: s for s, layer in reversed(owners.items()) if not layer.single}
    return [beneath.get(symbol, symbol) for symbol in symbols], glyphs
