"""Services and controllers that nothing was tuned on."""

from functools import partial

from .devices import Device


def loyalty(orders):
    """Each so many paid orders, one is free. An order may be given up at any stage."""

    def rule(state, action):
        stage, paid = state
        if action == "abandon":
            return (0, paid), "-"
        if action != ("basket", "address", "pay")[stage]:
            return state, "error"
        if stage < 2:
            return (stage + 1, paid), "next"
        return (0, (paid + 1) % orders), "free" if paid + 1 == orders else "paid"

    return Device(("basket", "address", "pay", "abandon"), (0, 0), rule, "-")


def one_time_code(life):
    def rule(state, action):
        left, tries = state
        if action == "request":
            return (life, 3), "sent"
        if action == "second":
            return ((left - 1, tries) if left > 1 else (0, 0)), "-"
        if action == "right":
            return (0, 0), "in" if left else "no"
        return ((left, tries - 1) if tries > 1 else (0, 0)), "no"

    return Device(("request", "right", "wrong", "second"), (0, 0), rule, "-")


def supervisor(restarts, calm):
    """It gives up after so many crashes with no calm spell between."""

    def rule(state, action):
        crashes, since = state
        if action == "start":
            crashes = since = 0
        elif crashes <= restarts and action == "crash":
            crashes, since = crashes + 1, 0
        elif 0 < crashes <= restarts:
            crashes, since = (crashes, since + 1) if since + 1 < calm else (0, 0)
        return (crashes, since), "up" if crashes <= restarts else "failed"

    return Device(("crash", "second", "start"), (0, 0), rule, "up")


def log_rotation(lines):
    def rule(state, action):
        written, old = state
        if action == "list":
            return state, 1 + old
        if action == "clean":
            return (written, 0), "-"
        return ((written + 1, old) if written + 1 < lines else (0, min(old + 1, 2))), "-"

    return Device(("log", "list", "clean"), (0, 0), rule, "-")


def crossing(wait):
    def rule(time, action):
        if action == "button":
            time = time or 1
        elif time:
            time = (time + 1) % (wait + 6)
        return time, "walk" if time > wait else "wait"

    return Device(("button", "second"), 0, rule, "wait")


def factory_reset(cycles):
    """A bulb forgets its pairing when it is switched off and on so many times in haste."""

    def rule(state, action):
        on, count, paired = state
        if action == "on" and not on:
            count = (count + 1) % cycles
            paired = paired and count > 0
        on, count = {"on": True, "off": False}.get(action, on), count * (action != "minute")
        paired = paired or (on and action == "pair")
        return (on, count, paired), (on, on and paired and action == "minute")

    return Device(("on", "off", "pair", "minute"), (False, 0, False), rule, (False, False))


def health_check(down, up):
    def rule(state, action):
        healthy, streak = state
        if action == "request":
            return state, 200 if healthy else 503
        streak = streak + 1 if (action == "pass") != healthy else 0
        return ((not healthy, 0) if streak == (down if healthy else up) else (healthy, streak)), "-"

    return Device(("pass", "fail", "request"), (True, 0), rule, "-")


def dryer(loads):
    def rule(state, action):
        shut, running, lint = state
        if action == "door":
            return (not shut, False, lint), "-"
        if action == "filter":
            return (shut, running, lint * shut), "-"
        if action == "start":
            return (shut, shut and lint < loads, lint), "clean me" if lint == loads else shut
        return (shut, False, lint + running), "done" if running else "-"

    return Device(("door", "filter", "start", "hour"), (True, False, 0), rule, "-")


def knock(ports, window):
    """The right three knocks open a port for a while."""

    def rule(state, action):
        right, left = state
        if action == "second":
            return (0, max(left - 1, 0)), "-"
        if action == "connect":
            return (0, left), "open" if left else "refused"
        right = right + 1 if action == ports[right] else int(action == ports[0])
        return ((0, window) if right == 3 else (right, left)), "-"

    return Device((*"abcde", "connect", "second"), (0, 0), rule, "-")


def trial(days):
    def rule(state, action):
        left, bought = state
        if action == "open":
            return (
                days if left is None else left,
                bought,
            ), "runs" if bought or left != 0 else "buy"
        if action == "day":
            return (left and left - 1, bought), "-"
        return ((None, False) if action == "wipe" else (None, True)), "-"

    return Device(("open", "day", "buy", "wipe"), (None, False), rule, "-")


DEVICES = {
    "-".join(map(str, [make.__name__, *size])): partial(make, *size)
    for make, sizes in {
        loyalty: [(10,), (25,)],
        one_time_code: [(10,), (30,)],
        supervisor: [(5, 10)],
        log_rotation: [(10,), (40,)],
        crossing: [(20,), (90,)],
        factory_reset: [(5,), (10,)],
        health_check: [(3, 5), (30, 50)],
        dryer: [(5,), (20,)],
        knock: [("dac", 10)],
        trial: [(14,), (60,)],
    }.items()
    for size in sizes
}
