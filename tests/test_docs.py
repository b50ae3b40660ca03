"""Every `dsl` and `python` block of the manual runs.

A block that opens with `# NAME.dsl` is saved under that name, for the blocks after it.
"""

import re
from pathlib import Path

import pytest
from click.testing import CliRunner

from worldsdsl.cli.main import dsl

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks_of(page):
    text = page.read_text(encoding="utf-8")
    return re.findall(r"^```(dsl|python)\n(.*?)^```", text, re.M | re.S)


def run(*arguments):
    result = CliRunner().invoke(dsl, arguments, catch_exceptions=False)
    assert result.exit_code == 0, result.output


@pytest.mark.parametrize("page", [*filter(blocks_of, PAGES)], ids=lambda page: page.name)
def test_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    namespace = {"__name__": "manual"}
    for language, code in blocks_of(page):
        if language == "python":
            exec(compile(code, page.name, "exec"), namespace)
        elif language == "dsl":
            named = re.match(r"# (\S+\.dsl)\n", code)
            path = Path(named[1] if named else "example.dsl")
            path.write_text(code, encoding="utf-8")
            run("run" if re.search("^experiment ", code, re.M) else "check", str(path))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([\w./-]+\.\w+)[#)]", page.read_text(encoding="utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []
