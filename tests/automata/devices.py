"""Everyday devices that hide a count or a code. The check's defaults were tuned on these."""

from functools import partial

from .mealy import Small


class Device(Small):
    """`rule(state, action)` gives the next state and what is then shown."""

    sensors = ("shown",)

    def __init__(self, actions, start, rule, shown=None):
        self.actions, self._start, self.rule = tuple(actions), (start, shown), rule
        self.reset()

    def reset(self):
        self.state = self._start

    def step(self, state, action):
        return self.rule(state[0], action)

    def read(self, state, sensor):
        return state[1]


def timer(n):
    def rule(left, action):
        left = {"start": n, "tick": max(left - 1, 0), "cancel": 0}[action]
        return left, left > 0

    return Device(("start", "tick", "cancel"), 0, rule, False)


def counter(n):
    return Device(["tick"], 0, lambda count, _: ((count + 1) % n, count == n - 1), True)


def ring(n):
    def rule(place, action):
        place = (place + (1 if action == "right" else -1)) % n
        return place, place == 0

    return Device(("left", "right"), 0, rule, True)


def lift(floors):
    """It moves only with its door shut, and shows only the ground floor."""

    def rule(state, action):
        floor, ajar = state[0], state[1] ^ (action == "door")
        floor += 0 if ajar else {"up": floor < floors - 1, "down": -(floor > 0), "door": 0}[action]
        return (floor, ajar), (floor == 0, ajar)

    return Device(("up", "down", "door"), (0, False), rule, (True, False))


def watchdog(n):
    def rule(idle, action):
        if action == "tick":
            return ((idle + 1) % n, "reboot" if idle == n - 1 else "quiet")
        return (0, "fed") if action == "kick" else (idle, "alive")

    return Device(("tick", "kick", "status"), 0, rule)


def session(n):
    """That it has expired shows only to the next request."""

    def rule(left, action):
        if action == "wait":
            return max(left - 1, 0), "-"
        if action == "get":
            return (n, 200) if left else (0, 401)
        return (n if action == "login" else 0), "ok"

    return Device(("login", "logout", "wait", "get"), 0, rule)


def long_press(n):
    def rule(held, action):
        if action == "release":
            return 0, "none" if not held else "long" if held > n else "short"
        return (max(held, 1) if action == "press" else held and min(held + 1, n + 1)), "none"

    return Device(("press", "tick", "release"), 0, rule)


def breaker(failures, pause):
    def rule(state, action):
        failed, wait = state
        if action == "tick":
            return (failed, max(wait - 1, 0)), "-"
        if wait:
            return state, "rejected"
        if action == "succeed":
            return (0, 0), "ok"
        return (min(failed + 1, failures), pause * (failed + 1 >= failures)), "error"

    return Device(("succeed", "fail", "tick"), (0, 0), rule)


def clicks(n):
    """Only a press and then a release counts."""

    def rule(state, action):
        down, count = state
        count += down and action == "release"
        return (action == "press", count % n), count == n

    return Device(("press", "release"), (False, 0), rule, False)


def keypad(code, *, stars=False, says=False, clear=False, tries=0, card=False):
    """`tries` wrong codes lock it until `service`. With `card`, it first needs one."""
    more = ["clear"] * clear + ["service"] * bool(tries) + ["card"] * card

    def step(typed, right, wrong, awake, action):
        if action in ("service", "card"):
            return (0, True, wrong * (action == "card"), True), "ready"
        if not awake or (tries and wrong == tries):
            return (typed, right, wrong, awake), "off"
        if action.isdigit():
            right = right and code[typed : typed + 1] == action
            return (min(typed + 1, 3), right, wrong, True), "-"
        if action == "clear":
            return (0, True, wrong, True), "-"
        if right and typed == 3:
            return (0, True, 0, not card), "open"
        return (0, True, wrong + bool(tries), not card), "denied" if says else "-"

    def rule(state, action):
        state, said = step(*state, action)
        return state, (said, state[0] * stars)

    return Device([*"0123456789", "enter", *more], (0, True, 0, not card), rule, ("-", 0))


DEVICES = {
    **{
        f"{make.__name__}-{n}": partial(make, n)
        for make, sizes in {
            timer: (10, 37, 100),
            counter: (24, 100),
            ring: (60, 300),
            watchdog: (8, 50, 100),
            session: (5, 30, 100),
            long_press: (12, 100),
            clicks: (20, 100),
        }.items()
        for n in sizes
    },
    "breaker-3-10": partial(breaker, 3, 10),
    "breaker-5-60": partial(breaker, 5, 60),
    "breaker-20-30": partial(breaker, 20, 30),
    "keypad-silent": partial(keypad, "907"),
    "keypad-silent-clear": partial(keypad, "551", clear=True),
    "keypad-says": partial(keypad, "318", says=True, clear=True),
    "keypad-stars": partial(keypad, "427", stars=True),
    "keypad-stars-says": partial(keypad, "000", stars=True, says=True, clear=True),
    "keypad-tries": partial(keypad, "264", says=True, tries=3),
    "keypad-stars-tries": partial(keypad, "789", stars=True, tries=3, clear=True),
    "keypad-card": partial(keypad, "135", stars=True, says=True, card=True, clear=True),
}
