"""How often `learn` calls a wrong model of an everyday device converged.

python -m tests.benchmarks.devices [SET] [--seeds N] [--first N] [--check N] [--only REGEX]
"""

import argparse
import itertools
import re
import time
from collections import Counter

import worldsdsl
from tests.automata import appliances, devices, devices_aside, gadgets, machinery, services
from tests.automata.clock import cpu_clock
from tests.automata.mealy import is_exact_from_reset
from tests.automata.worlds import is_exact

MODULES = devices, devices_aside, appliances, machinery, services
SETS = {module.__name__.split(".")[-1]: module.DEVICES for module in MODULES}
SETS |= {"gadgets": gadgets.TUNED, "gadgets_aside": gadgets.ASIDE}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("set", nargs="?", default="gadgets", choices=SETS)
    parser.add_argument("--seeds", type=int, default=1)
    parser.add_argument("--first", type=int, default=0, help="seed")
    parser.add_argument("--check", type=int)
    parser.add_argument("--only", default="")
    parser.add_argument("--timeout", type=float)
    parser.add_argument("--method", default="auto")
    options = parser.parse_args()
    names = [name for name in SETS[options.set] if re.search(options.only, name)]
    outcomes, seeds = Counter(), range(options.first, options.first + options.seeds)
    for name, reset, seed in itertools.product(names, (False, True), seeds):
        box, began = SETS[options.set][name](), time.process_time()
        model = worldsdsl.learn(
            box, seed, options.method, use_reset=reset, check=options.check, timeout=options.timeout
        )
        seconds, outcome = time.process_time() - began, model.stop
        if outcome == "converged":
            outcome = (
                "exact" if (is_exact_from_reset if reset else is_exact)(model, box) else "WRONG"
            )
        outcomes[outcome] += 1
        print(
            f"{name:24} {'reset' * reset:5} {outcome:9} {model.method:9} "
            f"{model.states or model.diversity or 0:4} {model.moves - model.check_moves:9,} "
            f"+ {model.check_moves:7,} {seconds:5.1f} s",
            flush=True,
        )
    print(dict(outcomes))


if __name__ == "__main__":
    with cpu_clock():
        main()
