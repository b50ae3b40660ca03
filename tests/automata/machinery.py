"""Office, workshop and network devices. Laps and transplants were added for three of them."""

from functools import partial

from .devices import Device


def printer(pages):
    """The toner runs out after so many whole jobs."""

    def rule(state, action):
        stage, used = state
        if action == "toner":
            return (stage, 0), "-"
        if action != ("load", "print", "take")[stage]:
            return state, "beep"
        if stage == 1 and used == pages:
            return (0, used), "no toner"
        return ((stage + 1) % 3, used + (stage == 1)), "ok"

    return Device(("load", "print", "take", "toner"), (0, 0), rule, "-")


def connection(requests):
    """The server hangs up after so many requests."""

    def rule(state, action):
        if action == "connect":
            return (0, False), "hello"
        if state is None or action == "close":
            return None, "closed"
        served, asked = state
        if action == "head":
            return (served, True), "go on"
        if not asked:
            return state, 400
        return ((served + 1, False) if served + 1 < requests else None), 200

    return Device(("connect", "head", "body", "close"), None, rule, "closed")


def iron(idle):
    """It turns itself off when it has lain still, but only flat on its sole."""

    def rule(state, action):
        on, flat, still = state
        if action == "second":
            still += on and flat
            on = on and still < idle
        else:
            on, flat, still = on ^ (action == "switch"), flat ^ (action == "tip"), 0
        return (on, flat, still * on), on

    return Device(("switch", "tip", "shake", "second"), (False, False, 0), rule, False)


def seat_belt(grace):
    def rule(state, action):
        running, belted, time = state
        running, belted = running ^ (action == "key"), belted ^ (action == "belt")
        time = min(time + (action == "second"), grace) if running and not belted else 0
        return (running, belted, time), "chime" if time == grace else "-"

    return Device(("key", "belt", "second"), (False, False, 0), rule, "-")


def dead_mans_handle(warning, braking):
    def rule(time, action):
        if action == "second":
            time = min(time + 1, warning + braking)
        elif action == "restart" or time < warning + braking:
            time = 0
        return time, "run" if time < warning else "buzz" if time < warning + braking else "brake"

    return Device(("press", "second", "restart"), 0, rule, "run")


def gate(height, code):
    """A code opens it for a while."""

    def rule(state, action):
        typed, left = state
        if action == "second":
            return (typed, max(left - 1, 0)), left > 1
        if action == "#":
            return ("", height if typed == code else left), typed == code or left > 0
        typed = typed + action if code.startswith(typed + action) else "x"
        return (typed, left), left > 0

    return Device((*"0123456789#", "second"), ("", 0), rule, False)


def election(missed):
    """A follower stands after so many missed heartbeats, and leads with two votes."""

    def rule(state, action):
        role, count = state
        if action == "heartbeat":
            role, count = "follower", 0
        elif (role, action) in (("follower", "tick"), ("candidate", "vote")):
            count += 1
            if count == (missed if role == "follower" else 2):
                role, count = "candidate" if role == "follower" else "leader", 0
        return (role, count), "ok" if (role, action) == ("leader", "write") else "-"

    return Device(("heartbeat", "tick", "vote", "write"), ("follower", 0), rule, "-")


def cache(life):
    def rule(left, action):
        if action == "get":
            return left or life, "hit" if left else "miss"
        return (0 if action == "purge" else max(left - 1, 0)), "-"

    return Device(("get", "purge", "second"), 0, rule, "-")


def sump_pump(high, low):
    def rule(state, action):
        level, on = state
        level = min(level + 1, high) if action == "rain" else level - on
        on = level == high or (on and level > low)
        return (level, on), on

    return Device(("rain", "second"), (low, False), rule, False)


def press(strokes):
    """Both hands, then the pedal, make a stroke. It wants oil after so many."""

    def rule(state, action):
        hands, count = state
        if action == "oil":
            return (frozenset(), 0), "-"
        if action != "pedal":
            return (hands | {action}, count), "-"
        if len(hands) < 2:
            return (frozenset(), count), "-"
        return (frozenset(), min(count + 1, strokes)), "stroke" if count < strokes else "oil me"

    return Device(("left", "right", "pedal", "oil"), (frozenset(), 0), rule, "-")


def parking_meter(most):
    def rule(left, action):
        if action == "inspect":
            return left, "paid" if left else "fine"
        return (min(left + 15, most) if action == "coin" else max(left - 1, 0)), "-"

    return Device(("coin", "minute", "inspect"), 0, rule, "-")


def developer_mode(taps):
    """So many taps on the version, in the menu, add an item to it."""

    def rule(state, action):
        inside, count = state
        if action == "wipe":
            return (False, 0), "home"
        inside = {"menu": True, "back": False}.get(action, inside)
        if count < taps:
            count = count + (action == "tap") if inside else 0
        return (inside, count), "extra" if action == "menu" and count == taps else inside

    return Device(("menu", "back", "tap", "wipe"), (False, 0), rule, "home")


def fridge(patience):
    def rule(state, action):
        ajar, time = state
        ajar = {"open": True, "shut": False}.get(action, ajar)
        time = min(time + (action == "second"), patience) * (ajar and action != "hush")
        return (ajar, time), "beep" if time == patience else "lamp" * ajar

    return Device(("open", "shut", "hush", "second"), (False, 0), rule, "")


def sequence_numbers(size):
    def rule(state, action):
        number, waiting = state
        if action == "send":
            return (number, True), "wrapped" if number == size - 1 else "sent"
        return ((number + waiting) % size, False) if action == "ack" else (number, False), "-"

    return Device(("send", "ack", "lose"), (0, False), rule, "-")


DEVICES = {
    "-".join(map(str, [make.__name__, *size])): partial(make, *size)
    for make, sizes in {
        printer: [(10,), (50,)],
        connection: [(8,), (100,)],
        iron: [(8,), (30,)],
        seat_belt: [(6,), (90,)],
        dead_mans_handle: [(30, 5), (60, 10)],
        gate: [(5, "739"), (20, "204")],
        election: [(5,), (40,)],
        cache: [(10,), (100,)],
        sump_pump: [(12, 4), (40, 10)],
        press: [(10,), (40,)],
        parking_meter: [(30,), (90,)],
        developer_mode: [(7,), (20,)],
        fridge: [(15,), (60,)],
        sequence_numbers: [(8,), (64,)],
    }.items()
    for size in sizes
}
