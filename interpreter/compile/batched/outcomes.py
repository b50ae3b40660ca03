"""Every outcome of every action, for many states at once.

Each choice is made by the next digit of a *ticket*, a number in mixed radix. A run also tells its
chance, and its *span*: the product of its choices' widths. The tickets below the largest span
cover every way for the choices to fall, and one that has digits left over repeats another.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...check import forms, ir
from ...check.forms import integer, op
from ...check.types import BOOL, FLOAT, INT, List, Range
from ...core.boards import Ints
from ...core.columns import take
from ...core.dynamics import State
from ...runtime.batched.states import Floats, States
from .encoding import decode
from .worlds import BatchedWorld

_MOST_TICKETS = 256  # past this, too many of them may be repeats

_TICKET, _SPAN = (ir.Var(Range(0, _MOST_TICKETS + 1), name, True) for name in ("ticket", "span"))
_CHANCE = ir.Var(FLOAT, "chance", True)


class Outcomes:
    def __init__(self, world: ir.World) -> None:
        self._state, self._actions = world.state, len(world.actions)
        self._too_many = False
        self._plain = BatchedWorld(world)
        done: dict[ir.Stmt, ir.Block] = {}  # actions that share a statement must go on doing so
        actions = {name: _ticketed(body, done) for name, body in world.actions.items()}
        state = (_TICKET, _SPAN, _CHANCE, *world.state)
        self._ticketed = BatchedWorld(world._replace(state=state, actions=actions))

    def __call__(self, states: Sequence[State]) -> tuple[Ints, Floats, list[State], Floats] | None:
        """Each outcome's move (`state * actions + action`), chance, state and reward.

        None once some move could fall in too many ways.
        """
        if self._too_many:
            return None
        columns, rng = self._plain.pack(states).columns, np.random.default_rng(0)
        spans = np.ones(len(states) * self._actions, np.int64)
        following: list[State] = []
        parts, ticket = [], 0
        while len(moves := np.flatnonzero(spans > ticket)):
            ones, (rows, actions) = np.ones(len(moves), np.int64), np.divmod(moves, self._actions)
            given = (ones * ticket, ones, ones * 1.0, *(take(each, rows) for each in columns))
            moved, rewards = self._ticketed.step(States(len(moves), given), actions, rng)
            left, span, chances, *after = moved.columns
            if span.max() > _MOST_TICKETS:
                self._too_many = True
                return None
            spans[moves], kept = np.maximum(spans[moves], span), np.flatnonzero(left == 0)
            pairs = zip(self._state, after, strict=True)
            following += zip(*(decode(var.type, take(c, kept)) for var, c in pairs), strict=True)
            parts.append((moves[kept], chances[kept], rewards[kept]))
            ticket += 1
        moves, chances, rewards = map(np.concatenate, zip(*parts, strict=True))
        return moves, chances, following, rewards


def _ticketed(block: ir.Block, done: dict[ir.Stmt, ir.Block]) -> ir.Block:
    for statement in (each for each in block if each not in done):
        match statement:
            case ir.Choose():
                done[statement] = _by_ticket(statement)
            case ir.If(test, yes, no):
                done[statement] = (ir.If(test, _ticketed(yes, done), _ticketed(no, done)),)
            case ir.For():
                done[statement] = (replace(statement, body=_ticketed(statement.body, done)),)
            case _:
                done[statement] = (statement,)
    return tuple(each for statement in block for each in done[statement])


def _by_ticket(choice: ir.Choose) -> ir.Block:
    named, options, weights = forms.Bindings(), choice.options, choice.weights
    if weights:  # an option of no weight is never run
        pair = tuple(ir.Var(forms.item_type(each.type), "item") for each in (options, weights))
        keep = op(BOOL, "lt", ir.Const(FLOAT, 0.0), forms.cast(pair[1], FLOAT))
        sources = named.bind(options), named.bind(weights)
        options = ir.Each(options.type, pair, sources, keep, pair[0])
        weights = named.bind(ir.Each(List(FLOAT), pair, sources, keep, forms.cast(pair[1], FLOAT)))
    options = named.bind(options)
    width = named.bind(op(INT, "max", op(List(INT), "list", forms.length(options), integer(1))))
    ticket, span = forms.cast(_TICKET, INT), forms.cast(_SPAN, INT)
    digit = named.bind(op(INT, "mod", ticket, width))
    share = forms.get(weights, digit) if weights else ir.Const(FLOAT, 1.0)
    total = op(FLOAT, "sum", weights) if weights else forms.cast(width, FLOAT)
    wider = op(List(INT), "list", op(INT, "mul", span, width), integer(_MOST_TICKETS + 1))
    return (
        *named.statements(),
        ir.Assign(choice.var, forms.get(options, digit)),
        ir.Assign(_CHANCE, op(FLOAT, "mul", _CHANCE, op(FLOAT, "div", share, total))),
        ir.Assign(_SPAN, forms.cast(op(INT, "min", wider), _SPAN.type)),
        ir.Assign(_TICKET, forms.cast(op(INT, "floordiv", ticket, width), _TICKET.type)),
    )
