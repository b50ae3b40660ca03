"""A final check, which the paper lacks: a finished forest must predict before it is believed."""

from .forest import Forest
from .robot import Robot
from .simulation import Simulation

_WALK = 100  # moves in each round that follow no plan
_PATIENCE = 8  # how much longer to wait for two classes to show different values


def passes_check(forest: Forest, simulation: Simulation, robot: Robot, rounds: int) -> bool:
    """It must fit the whole trace, and then new runs through every edge.

    Every class must also have a value by the end, and have differed from every other.
    """
    simulation.catch_up()
    columns: list[list[int]] = [[] for _ in forest.tests]
    for done in range(1, _PATIENCE * rounds):
        words = [robot.random_word(3) for _ in range(_WALK // 2)] + [
            (*robot.random_word(4), action, *test.word)
            for test in forest.tests
            for action in range(forest.actions)
        ]
        robot.rng.shuffle(words)
        for word in words:
            if simulation.contradicted:
                return False
            robot.do_and_look(word)
            simulation.catch_up()
            if len(known := simulation.known()) == len(columns):
                for t, value in known.items():
                    columns[t].append(value)
        if done >= rounds and len({*map(tuple, columns)}) == len(columns) == len(known):
            return not simulation.contradicted
    return False
