"""A model's conformance suite as JSON lines, for other test harnesses."""

import random
from typing import Any

from ..core.errors import InputError
from ..core.files import FilePath, write_text
from ..core.readings import to_json
from ..core.stamped import encode
from ..engines.automata.compare import Standing, placed
from ..engines.automata.conformance.tester import Counterexample, Tester
from ..engines.automata.model import Model
from ..engines.automata.protocol import Machine
from ..engines.automata.trace import RESET, Word

VERSION = 1


class _Writer(Tester):
    """Writes each test down with the model's readings, where the tester would run it."""

    def __init__(self, machine: Machine, rng: random.Random) -> None:
        super().__init__(machine, Model(machine, "converged", "", 0, 0), rng, use_reset=True)
        self.suite.afresh = 1  # so that each test can be run alone
        self.lines: list[dict[str, Any]] = []

    def follow(self, word: Word) -> Counterexample | None:
        machine, reset = self._machine, word[:1] == [RESET]
        self.state = machine.start if reset else self.state
        actions, readings = [machine.actions[move] for move in word[reset:]], []
        for action in actions:
            self.state = machine.step(self.state, action)
            values = map(to_json, machine.output(self.state))
            readings.append(dict(zip(machine.sensors, values, strict=True)))
        self.moves += len(word)
        self.lines.append({"reset": reset, "actions": actions, "expect": readings})
        return None


def save_suite(model: Standing, path: FilePath, *, check: int | None = None, seed: int = 0) -> None:
    """Every transition with each identifier of its target, and `check` moves of further tests.

    By default those are enough for the repeats.
    """
    machine = placed(model)
    machine.require_deterministic()
    if not machine.complete:
        raise InputError("the model does not know the result of every move, so it has no suite")
    writer = _Writer(machine, random.Random(seed))
    writer.run(2 * writer.allowance.least if check is None else check, whole=True)
    header = {"format": "worldsdsl suite", "version": VERSION, "coverage": str(writer.coverage)}
    header |= {"actions": list(machine.actions), "sensors": list(machine.sensors)}
    write_text(path, "".join(encode(line).decode() + "\n" for line in [header, *writer.lines]))
