"""Asking z3 whether a term can be true."""

import math

from ...core.budget import Allowance, TooHardError
from . import terms
from .terms import Scalar, Substitution, Term

_LONGEST_WAIT = 2**32 - 2  # milliseconds; z3 keeps its time-out in 32 bits
_CONNECTIVES = ("not", "and", "or")


class Solution(Substitution):
    def value(self, term: Scalar) -> int:
        """A variable that did not matter to the solver takes its least value."""
        self.update({part: part.low for part in terms.parts([term], self) if part.op == "var"})
        return terms.bounds(self[term])[0]


def solve(test: Scalar, allowance: Allowance) -> Solution | None:
    """Values for its variables that make the test true, or None if it is certain that none do."""
    if isinstance(test, int):
        return Solution({}) if test else None
    import z3

    script, names = _script(test, allowance)
    allowance.check()
    solver = z3.SimpleSolver(ctx=z3.Context())  # contexts must not be shared between threads
    solver.from_string(script)
    solver.set(timeout=math.ceil(min(max(allowance.seconds_left * 1000, 1), _LONGEST_WAIT)))
    answer = solver.check()
    if answer == z3.unsat:
        return None
    if answer == z3.unknown:
        if "keyboard" in solver.reason_unknown():  # z3 catches Ctrl-C while it works
            raise KeyboardInterrupt
        raise TooHardError("the solver gave no answer in its time", "time")
    model = solver.model()
    found = {}
    for var, name in names.items():
        declared = (z3.Bool if _is_boolean(var) else z3.Int)(name, solver.ctx)
        value = model.eval(declared, model_completion=True)
        found[var] = int(z3.is_true(value)) if _is_boolean(var) else value.as_long()
    return Solution(found)


def _script(test: Term, allowance: Allowance) -> tuple[str, dict[Term, str]]:
    """SMT-LIB text, which z3 reads many times faster than it builds terms through Python."""
    names: dict[Term, str] = {}
    declared, lines, lets = {}, [], []
    for term in terms.parts([test]):
        allowance.check()
        name = names[term] = f"t{len(names)}"
        if term.op != "var":
            lets.append(f"(let (({name} {_application(term, names)}))")
            continue
        declared[term] = name
        lines.append(f"(declare-const {name} {'Bool' if _is_boolean(term) else 'Int'})")
        ends = _numeral(term.low), _spelt(term, False, names), _numeral(term.high)
        lines.append(f"(assert (<= {' '.join(ends)}))")
    lines += ["(assert", *lets, _spelt(test, True, names), ")" * (len(lets) + 1)]
    return "\n".join(lines), declared


def _is_boolean(x: Scalar) -> bool:
    return isinstance(x, Term) and x.op not in ("+", "*", "div", "mod") and terms.is_truth(x)


def _application(term: Term, names: dict[Term, str]) -> str:
    if term.op == "ite":
        wanted = [True, _is_boolean(term), _is_boolean(term)]
    else:
        truths = term.op in _CONNECTIVES or (term.op == "=" and all(map(_is_boolean, term.args)))
        wanted = [truths] * len(term.args)
    args = (_spelt(arg, truth, names) for arg, truth in zip(term.args, wanted, strict=True))
    return f"({term.op} {' '.join(args)})"


def _spelt(x: Scalar, as_truth: bool, names: dict[Term, str]) -> str:
    if isinstance(x, int):
        return ("true" if x else "false") if as_truth else _numeral(x)
    if _is_boolean(x) == as_truth:
        return names[x]
    return f"(= {names[x]} 1)" if as_truth else f"(ite {names[x]} 1 0)"


def _numeral(number: int) -> str:
    return f"{number:d}" if number >= 0 else f"(- {-number})"
