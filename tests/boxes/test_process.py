import json
import os
import subprocess
import sys
import time

import pytest

from worldsdsl.core.environment import Resettable
from worldsdsl.core.errors import InputError, RunError
from worldsdsl.interop.programs.process import ProcessBox

pytestmark = pytest.mark.skipif(os.name != "posix", reason="programs as boxes need POSIX")

GREETING = json.dumps({"protocol": 1, "actions": ["go"], "sensors": ["dial"]})


def script(body, greeting=GREETING):
    return ["sh", "-c", f"echo '{greeting}'; {body}"]


def gone(pid):
    """An orphan may linger as a zombie until the system reaps it."""
    for _ in range(500):
        status = subprocess.run(["ps", "-o", "stat=", "-p", pid], capture_output=True, text=True)
        if status.stdout.strip()[:1] in ("", "Z"):
            return True
        time.sleep(0.02)
    return False


def test_values_are_made_hashable_and_crlf_is_fine():
    reply = '{"id": 1, "value": {"b": [1, [2]], "a": null}, "note": "ignored"}'
    with ProcessBox(script(f"read line; printf '%s\\r\\n' '{reply}'")) as box:
        assert (box.actions, box.sensors) == (("go",), ("dial",))
        assert not isinstance(box, Resettable)
        assert box.sense("dial") == (("a", None), ("b", (1, (2,))))


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("trap '' TERM INT HUP; sleep 100", "no whole line within 0.1 s"),
        ("while :; do printf .; sleep 0.05; done", "no whole line"),
        ("yes >&2", "no whole line"),
        ("echo oops >&2; exit 3", "(?s)exited with status 3.*standard error:\noops"),
        ("kill -9 $$", "killed by signal 9"),
        ("exec >&-; sleep 100", "closed its standard output"),
        ("cat /dev/zero", "line of over 1,000,000 bytes"),
        ("yes", "wrote 'y', which is not a reply"),
        ("printf '\\377\\n'", "not a reply"),
        ("""echo '{"id": 7, "value": 1}'""", 'must have "id": 1'),
        ("""echo '{"id": 1}'""", 'no "value"'),
        ("""echo '{"error": "jammed"}'""", "reported the error 'jammed'"),
    ],
)
def test_a_failing_program_is_named_and_leaves_nothing_behind(body, message, tmp_path):
    pids = tmp_path / "pids"
    family = f"sleep 100 >/dev/null 2>&1 & echo $$ $! > '{pids}'"
    box = ProcessBox(["sh", "-c", f"{family}; echo '{GREETING}'; {body}"], timeout=30)
    if "no whole line" in message:
        box.timeout = 0.1
    with pytest.raises(RunError, match=message):
        box.sense("dial")
    assert all(gone(pid) for pid in pids.read_text().split())
    with pytest.raises(RunError, match="has been stopped"):
        box.act("go")


def test_a_program_that_answers_without_reading_cannot_block_us():
    replies = """awk 'BEGIN { for (i = 1; ; i++) print "{\\"id\\":" i "}" }'"""
    with pytest.raises(RunError, match="does not read"), ProcessBox(script(replies)) as box:
        while True:
            box.act("go")


@pytest.mark.parametrize(
    ("greeting", "message"),
    [
        ("Welcome!", "before its greeting: it wrote 'Welcome!'"),
        ('{"protocol": 2}', "speaks protocol 2"),
        (GREETING.replace('"go"', ""), r"length >= 1"),
        (GREETING.replace('"go"', '"go", "go"'), "'go' is named twice"),
    ],
)
def test_a_bad_greeting(greeting, message):
    with pytest.raises(RunError, match=message):
        ProcessBox(script("", greeting))


@pytest.mark.parametrize(
    ("command", "message"),
    [("", "empty"), ("'open", "No closing quotation"), ("./no-such-program", "cannot start")],
)
def test_a_bad_command(command, message):
    with pytest.raises(InputError, match=message):
        ProcessBox(command)


def test_no_shell_reads_the_command(tmp_path):
    with pytest.raises(RunError, match=r"wrote '\$HOME ; touch"):
        ProcessBox(f"echo $HOME ; touch {tmp_path / 'made'}")
    assert not (tmp_path / "made").exists()


@pytest.mark.parametrize(("ending", "status"), [("pass", 0), ("os.kill(os.getpid(), 9)", -9)])
def test_a_box_that_is_never_closed_ends_with_python(ending, status, tmp_path):
    command = script(f"echo $$ > '{tmp_path / 'pid'}'; echo '{{\"id\": 1}}'; sleep 100")
    code = f"from worldsdsl import ProcessBox; b = ProcessBox({command!r}); b.act('go')"
    assert (
        subprocess.run([sys.executable, "-c", f"import os; {code}; {ending}"]).returncode == status
    )
    assert gone((tmp_path / "pid").read_text().strip())
