"""The terms that differ from a given one at one place."""

from collections import Counter
from collections.abc import Iterator

from ...core.operators import BOOL, is_list
from .terms import Term
from .vocabulary import Vocabulary

_DROPPED = 3  # levels at most, so that a long term has no more edits for each part than a short


def hole_for(part: Term) -> Term:
    """It is unlike any other term, but descends from the same split as the part."""
    return Term("?", part.sort, arguments=(part.split,) * is_list(part.sort), fitted=())


def holed(term: Term) -> Iterator[tuple[Term, Term]]:
    """Each part, and the term with a hole for one use of it, or for every use."""
    term = term.thawed()
    yield from _each_use(term)
    uses = Counter(argument for part in term.parts() for argument in part.arguments)
    for shared in (part for part in uses if uses[part] > 1):
        for part, template in _each_use(shared):
            yield part, term.replace({shared: template})


def _each_use(term: Term) -> Iterator[tuple[Term, Term]]:
    yield term, hole_for(term)
    for place, argument in enumerate(term.arguments):
        before, after = term.arguments[:place], term.arguments[place + 1 :]
        for part, template in _each_use(argument):
            yield part, term.on(*before, template, *after)


def neighbours(term: Term, vocabulary: Vocabulary, only_smaller: bool = False) -> list[Term]:
    """With a part dropped, or with an operator exchanged, or with one of one argument added."""
    edits = (
        template.replace({hole_for(part): new})
        for part, template in holed(term)
        for new in (_drops(part) if only_smaller else _changes(part, vocabulary))
    )
    return list(filter(vocabulary.can_pair, dict.fromkeys(edits)))


def _drops(term: Term) -> Iterator[Term]:
    below = [term]
    for _ in range(_DROPPED):
        below = [argument for part in below for argument in part.arguments]
        yield from (part for part in below if part.sort == term.sort)


def _changes(term: Term, vocabulary: Vocabulary) -> Iterator[Term]:
    yield from _drops(term)
    sorts = tuple(argument.sort for argument in term.arguments)
    for operator, members in vocabulary.members.items():
        if operator.output != term.sort:
            continue
        if operator.inputs == sorts:
            yield from (member.on(*term.arguments) for member in members)
        if operator.inputs == (term.sort,) != (BOOL,):
            yield from (member.on(term) for member in members)
