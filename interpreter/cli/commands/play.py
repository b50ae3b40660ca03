"""`dsl play`."""

import os
import sys
from collections.abc import Iterator

import click

from ...core.errors import InputError
from .. import targets
from ..game import Game
from ..moves import words_of
from ..options import examples, json_option, seed_option
from ..screen import play_by_keys, say_game
from ..terminal import is_terminal, say, say_json, styled


@click.command(
    epilog=examples(
        "play std.worlds.sokoban",
        "play 'std.worlds.boxes:Boxes(rows = 8, cols = 8)' --seed 3",
        "play worlds.dsl:LittlePrince --blind < moves.txt",
    )
)
@click.argument("target", metavar="FILE:WORLD")
@click.option("--blind", is_flag=True, help="Show only the sensors, as a learner has it.")
@seed_option
@json_option
def play(target: str, blind: bool, seed: int, as_json: bool) -> None:
    """Step a world by hand.

    On a terminal, press keys or type the names of actions. From a pipe or a file it reads
    actions, `undo`, `restart` and `quit`, and shows the world after each.
    """
    game = Game(targets.world(target), seed, blind)
    if as_json:
        say_json({"steps": [{"action": word} | game.as_json() for word in _scripted(game)]})
    elif os.name == "posix" and is_terminal(sys.stdin) and is_terminal(sys.stdout):
        play_by_keys(game)
    else:
        for word in _scripted(game):
            say(styled(f"> {word}" if word else game.world.title, bold=True))
            say_game(game)
            say()


def _scripted(game: Game) -> Iterator[str | None]:
    """Yields at the start, and after each word that it has obeyed."""
    yield None
    script = click.open_file("-", encoding="utf-8-sig", errors="replace") if sys.stdin else ()
    for number, line in enumerate(script, 1):
        for word in words_of(line):
            if word == "quit" and word not in game.world.actions:
                return
            try:
                yield game.obey(word)
            except InputError as failure:
                raise InputError(f"line {number}: {failure}") from None
