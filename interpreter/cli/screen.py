"""Playing on a terminal: which key does what, and the screen."""

import shutil
import string
from collections.abc import Callable, Sequence
from contextlib import suppress

import click

from ..core.errors import InputError, RunError
from ..reports.scenes import Scene
from ..reports.values import counted
from .game import Game
from .moves import words_of
from .terminal import say, say_lines, styled

_DIRECTIONS = {"north": "↑", "east": "→", "south": "↓", "west": "←"}
_ARROW_NAMES = {
    "↑": ("up", "north", "forward", "ahead"),
    "→": ("right", "east"),
    "↓": ("down", "south", "backward", "back"),
    "←": ("left", "west"),
}
_KEYS = [key for key in "123456789" + string.ascii_letters if key not in "urq"]
_MOST_MOVES_SHOWN = 8


class Bindings:
    """Arrows serve one action that takes a direction; Tab passes them on to the next."""

    def __init__(self, actions: Sequence[str]) -> None:
        self._actions = actions
        names = dict.fromkeys(action.partition("(")[0] for action in actions)
        self.steered = [n for n in names if all(f"{n}({d})" in actions for d in _DIRECTIONS)]

    def turn(self) -> None:
        self.steered = self.steered[1:] + self.steered[:1]

    def actions(self) -> dict[str, str]:
        if self.steered:
            arrows = {arrow: f"{self.steered[0]}({d})" for d, arrow in _DIRECTIONS.items()}
        else:
            arrows = {
                arrow: name
                for arrow, names in _ARROW_NAMES.items()
                for name in reversed(names)
                if name in self._actions
            }
        rest = (
            action
            for action in self._actions
            if action not in arrows.values() and action.partition("(")[0] not in self.steered
        )
        return arrows | dict(zip(_KEYS, rest, strict=False))


def play_by_keys(game: Game) -> None:
    from .keyboard import Keyboard  # POSIX only

    keys, trouble = Bindings(game.world.actions), ""
    with Keyboard() as keyboard, suppress(KeyboardInterrupt, EOFError):
        while True:
            _draw(game, keys, trouble)
            for key in keyboard.pressed():
                if key == "q":
                    return
                try:
                    _obey(key, game, keys, keyboard.line)
                    trouble = ""
                except (InputError, RunError) as failure:
                    trouble = str(failure)


def _obey(key: str, game: Game, keys: Bindings, ask: Callable[[str], str]) -> None:
    if key in keys.actions():
        game.act(keys.actions()[key])
    elif key in ("u", "\x7f", "\b"):
        game.undo()
    elif key == "r":
        game.restart()
    elif key == "\t":
        keys.turn()
    elif key in ("\r", "\n", ":"):
        for word in words_of(ask("action: ")):
            game.obey(word)


def _draw(game: Game, keys: Bindings, trouble: str) -> None:
    click.clear()
    moves = game.moves
    latest = " ".join(["…"] * (len(moves) > _MOST_MOVES_SHOWN) + moves[-_MOST_MOVES_SHOWN:])
    tally = f"  {counted(len(moves), 'move')}{': ' * bool(moves)}{latest}"
    say(styled(game.world.title, bold=True), styled(tally, dim=True), "\n")
    say_game(game)
    say()
    _say_keys(keys.actions())
    tab = {"Tab": f"arrows {keys.steered[1]}"} if len(keys.steered) > 1 else {}
    _say_keys(tab | {"Enter": "type a name", "u": "undo", "r": "restart", "q": "quit"})
    if trouble:
        say("\n", styled(trouble, fg="red"))


def _say_keys(meanings: dict[str, str]) -> None:
    line, width = "", shutil.get_terminal_size().columns
    for key, meaning in meanings.items():
        item = f"{styled(key, fg='cyan', bold=True)} {styled(meaning)}   "
        if line and len(click.unstyle(line + item)) > width:
            say(line)
            line = ""
        line += item
    say(line)


def say_game(game: Game) -> None:
    for scene in game.boards():
        legend = [f"{glyph} {name}" for glyph, name in scene.legend.items()]
        for line in scene.lines(_styled_cell):
            say("  ", line)
        if legend:
            say("  ", styled("   ".join(legend), dim=True))
    say_lines(game.facts())
    if news := game.news():
        say(styled("; ".join(news), fg="yellow"))


def _styled_cell(text: str, scene: Scene, cell: int) -> str:
    """A piece is underlined where it hides a mark on the ground, such as a target."""
    ground = scene.ground[cell]
    if cell in scene.pieces:
        hides = not scene.see_through and ground != scene.floor
        return styled(text, fg="yellow", bold=True, underline=hides)
    return styled(text, fg=ground) if ground in ("red", "green", "blue", "yellow") else styled(text)
