"""Reading single keys from a terminal."""

import os
import sys
import termios
import tty

# As terminals send them, in both modes.
_ARROWS = {
    start + letter: arrow
    for start in ("\x1b[", "\x1bO")
    for letter, arrow in zip("ACBD", "↑→↓←", strict=True)
}


class Keyboard:
    """Holds the terminal throughout. `click.getchar` drops what is typed between two calls."""

    def __enter__(self) -> "Keyboard":
        self._usual = termios.tcgetattr(sys.stdin)
        tty.setcbreak(sys.stdin, termios.TCSANOW)
        return self

    def __exit__(self, *failure: object) -> None:
        termios.tcsetattr(sys.stdin, termios.TCSANOW, self._usual)

    def pressed(self) -> list[str]:
        text = os.read(sys.stdin.fileno(), 4096).decode(errors="replace")
        if not text or "\x04" in text:
            raise EOFError
        for sequence, arrow in _ARROWS.items():
            text = text.replace(sequence, arrow)
        return list(text.partition("\x1b")[0])

    def line(self, prompt: str) -> str:
        self.__exit__()
        try:
            return input(prompt)
        finally:
            self.__enter__()
