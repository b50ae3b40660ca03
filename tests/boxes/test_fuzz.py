"""No bytes give a traceback: each reader either refuses them or returns something usable."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.boxes.readers import SAMPLES

PIECES = [
    *(b"", b"0", b"-1", b"7", b"null", b"true", b"[]", b"{}", b'"a"', b'"', b"\\", b"\n", b"\xff"),
    *(b"1e999", b"9" * 5000, b'"\\ud800"', b"&#55296;", b"\0", b"[" * 5000, b"<", b"->", b"/"),
]
EDITS = st.lists(
    st.tuples(st.integers(0, 999), st.sampled_from(PIECES) | st.binary(max_size=4)), max_size=3
)


@pytest.mark.parametrize(
    ("reader", "sample"),
    [(reader, sample) for reader, samples in SAMPLES.items() for sample in samples],
    ids=lambda argument: getattr(argument, "__name__", "sample"),
)
@settings(max_examples=100)
@given(EDITS)
def test_damaged_samples(reader, sample, edits):
    tokens = re.findall(rb'(?s)"[^"]*"|\w+|.', sample)
    for place, piece in edits:
        tokens[place % len(tokens)] = piece
    reader(b"".join(tokens))
