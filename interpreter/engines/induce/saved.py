"""Concepts as versioned JSON files. Operators are saved by name, and found again in a table."""

from collections.abc import Callable
from typing import Annotated, Any, cast

import msgspec

from ...core.errors import InputError
from ...core.examples import MAX_CELLS, Rows
from ...core.files import FilePath, read_text, write_text
from ...core.operators import BOOL, GRIDS, Constant, Domain, Each, Operator, OperatorTable
from ...core.stamped import Stamp, decode_stamped, encode
from ...core.stops import Limit, Stop
from .concept import Cause, Concept
from .fields import VERBS, native
from .natives import CHOSEN_SORTS, choice
from .probes import fitted_types
from .terms import FALSE, TRUE, Term, literal, unapplied

VERSION = 2  # the first had only truth values, and no literal but `true` and `false`
MAX_OPERATORS = 5000  # in one expression, written out in full
MAX_DEPTH = 150
_LABELS = (BOOL, *CHOSEN_SORTS, *GRIDS)

_Count = Annotated[int, msgspec.Meta(ge=0)]
_Place = Annotated[int, msgspec.Meta(ge=0, le=MAX_CELLS)]
_Int64 = Annotated[int, msgspec.Meta(ge=-(2**63), le=2**63 - 1)]


class _Part(msgspec.Struct, omit_defaults=True, forbid_unknown_fields=True):
    """An input, or an operator applied to earlier parts."""

    name: str
    sort: str
    arguments: tuple[_Count, ...] = ()
    parameters: tuple[bool | int | str | tuple[_Place, _Place], ...] = ()
    fitted: tuple[bool | _Int64 | float, ...] | None = None


class _File(Stamp):
    expression: str  # for people; only `terms` is read
    library: str
    stop: Stop
    smallest: bool
    disagreements: tuple[_Count, ...]
    warnings: tuple[str, ...]
    account: str
    cause: Cause | None
    candidates: _Count
    terms: Annotated[list[list[_Part]], msgspec.Meta(min_length=1)]  # the concept, then synonyms
    luck: Annotated[float, msgspec.Meta(ge=0, le=1)] | None = None  # earlier files lack the rest
    more_examples: _Count = 0
    limit: Limit | None = None
    rows: Rows = "lists"
    held_back: Annotated[float, msgspec.Meta(ge=0, le=1)] | None = None


_FACTS = (
    "library",
    "stop",
    "smallest",
    "disagreements",
    "warnings",
    "account",
    "cause",
    "candidates",
    "luck",
    "more_examples",
    "limit",
    "rows",
    "held_back",
)


def save_concept(concept: Concept, path: FilePath) -> None:
    file = _File(
        format="worldsdsl concept",
        version=VERSION,
        expression=str(concept),
        terms=[_flatten(term) for term in (concept.term, *concept.alternatives)],
        **{fact: getattr(concept, fact) for fact in _FACTS},
    )
    write_text(path, encode(file).decode() + "\n")


def load_concept(path: FilePath, library: Callable[[str], OperatorTable]) -> Concept:
    """`library` gives the table, told the name of the one that the file asks for."""
    text = read_text(path)
    try:
        file = decode_stamped(text, _File, "concept", VERSION)
        table = library(file.library)
        if file.library != table.name:
            raise InputError(
                f"the concept was learned with the operators {file.library}, not {table.name}"
            )
        term, *alternatives = (_rebuild(parts, table) for parts in file.terms)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    facts = {fact: getattr(file, fact) for fact in _FACTS}
    return Concept(term, alternatives=tuple(alternatives), **facts)


def _flatten(term: Term) -> list[_Part]:
    parts = term.parts()
    return [
        _Part(
            p.name,
            p.sort,
            tuple(map(parts.index, p.arguments)),
            () if p in (FALSE, TRUE) else p.parameters,
            p.fitted,
        )
        for p in parts
    ]


def _rebuild(parts: list[_Part], table: OperatorTable) -> Term:
    terms: list[Term] = []
    lengths: list[int] = []
    depths: list[int] = []
    for part in parts:
        _require(all(i < len(terms) for i in part.arguments), "a part uses a later one")
        lengths.append(bool(part.arguments) + sum(lengths[i] for i in part.arguments))
        _require(lengths[-1] <= MAX_OPERATORS, f"it has more than {MAX_OPERATORS} operators")
        depths.append(1 + max((depths[i] for i in part.arguments), default=-1))
        _require(depths[-1] <= MAX_DEPTH, f"it is more than {MAX_DEPTH} operators deep")
        arguments = tuple(terms[i] for i in part.arguments)
        terms.append(_applied(part, arguments, table) if arguments else _leaf(part))
    _require(bool(terms) and terms[-1].sort in _LABELS, "its result is not a label")
    return terms[-1]


def _leaf(part: _Part) -> Term:
    if part.name in ("true", "false"):
        return literal(part.name == "true")
    if not part.parameters:
        return Term(part.name, part.sort)
    value = part.parameters[0]
    sound = isinstance(value, str) or (isinstance(value, int) and abs(value) < 2**63)
    _require(sound and literal(cast(int | str, value)).sort == part.sort, "a literal is wrong")
    return literal(cast(int | str, value))


def _applied(part: _Part, arguments: tuple[Term, ...], table: OperatorTable) -> Term:
    operator = _find(part, tuple(argument.sort for argument in arguments), table)
    _require(len(part.parameters) == len(operator.family), f"{part.name} has wrong parameters")
    member = unapplied(operator, tuple(map(_constant, part.parameters, operator.family)))
    given = None if part.fitted is None else list(map(type, part.fitted))
    wanted = fitted_types(member) if operator.fit else None
    _require(given == wanted, f"{part.name} has wrong fitted constants")
    return member.on(*arguments).frozen_at(part.fitted)


def _find(part: _Part, inputs: tuple[str, ...], table: OperatorTable) -> Operator:
    if inputs[0].startswith("list[record(") and part.name.rpartition(" ")[2] in VERBS:
        return native(part.name, inputs[0], part.sort)
    for operator in (*table.operators, *map(choice, CHOSEN_SORTS)):
        if (operator.name, operator.inputs, operator.output) == (part.name, inputs, part.sort):
            return operator
    raise InputError(f"{table.name} has no {part.name}({', '.join(inputs)}) -> {part.sort}")


def _constant(saved: Constant, domain: Domain) -> Constant:
    if isinstance(domain, Each):
        kind: Any = {Each.SYMBOL: str, Each.CELL: tuple, Each.READING: (int, str)}[domain]
        _require(isinstance(saved, kind), f"{saved!r} is not a {domain.value}")
        return saved
    _require(saved in domain, f"{saved!r} is not among an operator's parameters")
    return domain[domain.index(saved)]


def _require(holds: bool, fault: str) -> None:
    if not holds:
        raise InputError(f"the concept is damaged, or its operators have changed: {fault}")
