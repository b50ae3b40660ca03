"""By how much `learn` outlasts its `timeout`, for each method and each phase of a run.

python -m tests.benchmarks.timeouts [--seconds 1 5] [--only TEXT]
"""

import argparse
import warnings
from functools import partial

from tests.automata import appliances, data_boxes, devices, mealy, worlds
from tests.automata.clock import overshoot
from tests.automata.flaky import Flaky

LARGE = partial(mealy.random_mealy, 8_000)
RUNS = {
    "auto, no reset": (LARGE, {}),
    "auto, reset": (LARGE, {"use_reset": True}),
    "folding": (partial(worlds.permutation_world, 60), {"method": "states"}),
    "folding a count": (partial(appliances.bicycle_lock, (3, 1, 4), 9), {"method": "states"}),
    "sifting a count": (partial(devices.ring, 3_000), {"method": "states", "use_reset": True}),
    "votes": (lambda: Flaky(LARGE(), wrong=0.01), {"use_reset": True}),
    "wrong readings": (lambda: Flaky(worlds.GridWorld(6, 7), wrong=0.005, reset=False), {}),
    "max_states": (mealy.Lock, {"max_states": 40, "use_reset": True}),
    "final check": (partial(mealy.random_mealy, 300), {"use_reset": True, "check": 10**9}),
    "check of a graph": (worlds.RubiksCube, {"check": 10**9}),
    "diversity": (partial(worlds.permutation_world, 900), {"method": "diversity"}),
    "diversity, unsuited": (LARGE, {"method": "diversity"}),
    "many actions": (partial(mealy.random_mealy, 50, inputs=300), {"method": "diversity"}),
    "registers": (partial(data_boxes.PaintedRoom, 7, 7), {"method": "registers"}),
    "chance": (lambda: Flaky(LARGE(), wrong=0.3), {"method": "chance", "use_reset": True}),
    **{
        method: (partial(worlds.permutation_world, 900), {"method": method})
        for method in ("simple", "permutation", "many")
    },
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, nargs="+", default=[1, 5])
    parser.add_argument("--only", default="")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")
    for name, (make, options) in RUNS.items():
        for seconds in arguments.seconds if arguments.only in name else ():
            model, late = overshoot(make(), seconds, max_moves=10**9, **options)
            print(
                f"{name:20} {seconds:4g} s {late:+5.2f} s {model.stop:9} {model.moves:9,}",
                flush=True,
            )


if __name__ == "__main__":
    main()
