import json
import re
from pathlib import Path

from lark import Lark

from worldsdsl import grammar

FOLDER = Path(grammar.__file__).parent


def test_the_editor_grammar_has_exactly_the_parser_s_keywords():
    parser = Lark((FOLDER / "worlds.lark").read_text(encoding="utf-8"), parser=None, lexer="basic")
    keywords = {each.pattern.value for each in parser.terminals if each.pattern.value.isalpha()}
    patterns = json.loads((FOLDER / "worlds.tmLanguage.json").read_text())["patterns"]
    highlighted = {
        word
        for pattern in patterns
        if re.match("keyword|storage", pattern.get("name", "storage"))
        for words in re.findall(r"\(([a-z|]+)\)", pattern["match"])
        for word in words.split("|")
    }
    assert highlighted == keywords
