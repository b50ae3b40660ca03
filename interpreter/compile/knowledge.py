"""What is known at one point of generated code, so that nothing is computed or tested twice."""

import re

_MOST_REMEMBERED = 64  # so that compiling a long function takes linear time
_NAME = re.compile(r"\bv\d+\b")

Fact = tuple[str, bool]  # a test, as code, and its outcome


class Knowledge:
    def __init__(self) -> None:
        self.values: dict[str, str] = {}  # for a piece of code, a variable or constant equal to it
        self._implied: dict[Fact, list[Fact]] = {}

    def recall(self, code: str) -> str:
        return self.values.get(code, code)

    def remember(self, code: str, equal: str) -> None:
        self.values[code] = equal
        if len(self.values) > _MOST_REMEMBERED:
            del self.values[next(iter(self.values))]

    def forget(self, name: str, same_length: bool = False) -> None:
        """The variable is about to change."""
        kept = f"len({name})" if same_length else " "
        self.values = {
            code: equal
            for code, equal in self.values.items()
            if name != equal and name not in _NAME.findall(code.replace(kept, " "))
        }

    def assume(self, test: str, outcome: bool) -> None:
        if _NAME.search(test):
            self.remember(test, str(outcome))
        for fact in self._implied.get((test, outcome), ()):
            self.assume(*fact)

    def joined(self, left: str, word: str, right: str) -> str:
        """`and` or `or`, as code."""
        code, outcome = f"({left} {word} {right})", word == "and"
        self._implied[code, outcome] = [(left, outcome), (right, outcome)]
        return code

    def negated(self, test: str) -> str:
        if test in ("True", "False"):
            return str(test == "False")
        code = f"(not {test})"
        for outcome in (True, False):
            self._implied[code, outcome] = [(test, not outcome)]
        return code
