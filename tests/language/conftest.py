import textwrap

import pytest

import worldsdsl


@pytest.fixture
def program(tmp_path):
    """Loads a program from text."""

    def load(text, name="program.dsl"):
        path = tmp_path / name
        path.write_text(textwrap.dedent(text), encoding="utf-8")
        return worldsdsl.load(path)

    return load


@pytest.fixture
def world(program):
    """Makes a world from its members."""

    def make(members):
        body = textwrap.indent(textwrap.dedent(members), "    ")
        return program(f"world Trial:\n{body}").world("Trial")

    return make
