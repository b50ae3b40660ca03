from pathlib import Path

from tests.cli.conftest import COUNTER, dsl, json_of, saved
from worldsdsl.cli.screen import Bindings

LEVEL = "; 0\n######\n#@$ .#\n#  * #\n######\n"


def test_walls_boxes_and_player_share_one_board():
    saved("level.txt", LEVEL)
    target = 'std.worlds.sokoban:Sokoban(levels("level.txt")[0])'
    screens = dsl("play", target, input="move(east), east  # pushed home\n").stdout.split("\n\n")
    assert "  # @ $   . #\n  #     $   #" in screens[0]
    assert "  #     @ $ #" in screens[2] and "the goal is reached" in screens[2]
    assert "goal" not in screens[1]


def test_undo_restart_and_quit():
    script = "up up undo\nup;up restart up quit up"
    steps = json_of("play", saved("c.dsl", COUNTER), input=script)["steps"]
    assert [step["state"]["n"] for step in steps] == [0, 1, 2, 1, 2, 3, 0, 1]
    assert [step["goal"] for step in steps].index(True) == 5


def test_rewards_add_up_and_the_end_is_told():
    result = dsl("play", "std.worlds.cliff_walking", input="east north" + " east" * 11 + " south")
    news = "reward -1, in all -113; the goal is reached; the episode is over"
    assert result.stdout.endswith(f"{news}\n\n")


def test_a_blind_game_shows_only_the_sensors():
    file = saved("c.dsl", COUNTER)
    assert "n = 0" in dsl("play", file, input="").stdout
    assert dsl("play", file, "--blind", input="").stdout.split()[-3:] == ["full", "=", "false"]


def test_a_script_stops_at_a_wrong_name_or_a_failure():
    file = saved("c.dsl", COUNTER.replace(" when n > 0", ""))
    assert "line 2: there is no action `upp`" in dsl("play", file, input="up\nupp", status=2).stderr
    assert "start: up down down" in dsl("play", file, input="up down down", status=1).stderr
    assert (
        "any of go(north), jump" in dsl("play", "std.worlds.boxes", input="north", status=2).stderr
    )


def test_every_library_world_is_listed_and_can_be_printed_and_played():
    listed = json_of("worlds")["worlds"]
    assert len(listed) >= 16 and len(dsl("worlds").stdout.splitlines()) == len(listed)
    for each in listed:
        assert each["about"]
        Path("mine.dsl").write_bytes(dsl("worlds", each["worlds"][0]).stdout_bytes)
        shown = dsl("play", f"mine.dsl:{each['worlds'][0]}", input="").stdout
        assert "sensors" in shown or "view" in shown  # a sensor that is a grid is drawn by name


def test_tab_passes_the_arrows_to_the_next_action():
    ways = ["north", "east", "south", "west"]
    keys = Bindings([f"{name}({way})" for name in ("go", "push") for way in ways] + ["wait"])
    assert keys.actions()["←"] == "go(west)" and keys.actions()["1"] == "wait"
    keys.turn()
    assert keys.actions()["←"] == "push(west)"
