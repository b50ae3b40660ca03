"""The dark theme of pictures. They keep their own colours, so a saved one is the same in both."""

from .colours import LINES, TINTS
from .svg import BAD, BAD_TINT, GOOD, INK, MUTED, PAPER, RULE, WASH

_LIGHT_LINES = (
    "#6b9cff",
    "#ff9152",
    "#3ecf9f",
    "#d493df",
    "#e0b94a",
    "#a5e3ff",
    "#f583b0",
    "#aab4bf",
)
_DARK = {
    PAPER: "var(--paper)",
    INK: "var(--ink)",
    MUTED: "var(--muted)",
    RULE: "var(--rule)",
    WASH: "var(--hover)",
    GOOD: "var(--good)",
    BAD: "var(--bad)",
    BAD_TINT: "var(--bad-tint)",
} | dict(zip(LINES, _LIGHT_LINES, strict=True))


def dark_pictures() -> str:
    """As CSS. Boards and tinted shapes stay light, since their colours have a meaning."""
    rules = [
        f'[{part}="{light}"]:not(.board, .board *) {{ {part}: {dark}; }}'
        for light, dark in _DARK.items()
        for part in ("fill", "stroke")
    ]
    tinted = ", ".join(f'[fill="{tint}"]' for tint in TINTS)
    rules.append(f"g:has(> :is(rect, circle, ellipse):is({tinted})) {{ fill: {INK}; }}")
    return "@media screen and (prefers-color-scheme: dark) {\n" + "\n".join(rules) + "\n}\n"
