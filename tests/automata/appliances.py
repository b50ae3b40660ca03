"""Household and network devices. Delays in a row were added to the check for the alarm."""

from functools import partial

from .devices import Device

DIGITS = tuple("0123456789")


def microwave(step, most):
    """It counts down only with the door shut, and beeps at the end."""

    def rule(state, action):
        left, running, ajar = state
        beep = False
        if action == "add":
            left = min(left + step, most)
        elif action == "door":
            running, ajar = False, not ajar
        elif action == "start":
            running = left > 0 and not ajar
        elif action == "stop":
            left, running = left * running, False
        elif running:
            left, running, beep = left - 1, left > 1, left == 1
        return (left, running, ajar), "beep" if beep else "hum" if running else "lamp" * ajar

    return Device(("add", "door", "start", "stop", "second"), (0, False, False), rule, "")


def ticket_machine(price):
    def rule(credit, action):
        if action == "cancel":
            return 0, "coins" if credit else "-"
        credit += {"one": 1, "five": 5, "twenty": 20}[action]
        return (credit, "-") if credit < price else (0, "change" if credit > price else "ticket")

    return Device(("one", "five", "twenty", "cancel"), 0, rule, "-")


def snack_machine(stock):
    def rule(state, action):
        coins, left = state
        if action == "refill":
            return (coins, stock), "-"
        if action == "coin":
            return (min(coins + 1, 2), left), "returned" if coins == 2 else "-"
        if coins < 2:
            return state, "pay"
        return ((0, left - 1), "snack") if left else (state, "sold out")

    return Device(("coin", "choose", "refill"), (0, stock), rule, "-")


def burglar_alarm(exit_delay, entry_delay):
    def rule(state, action):
        mode, left = state
        if action == "disarm":
            mode, left = "off", 0
        elif action == "arm" and mode == "off":
            mode, left = "leaving", exit_delay
        elif action == "door" and mode == "armed":
            mode, left = "entering", entry_delay
        elif action == "second" and left:
            left -= 1
            mode = mode if left else {"leaving": "armed", "entering": "siren"}[mode]
        return (mode, left), "siren" if mode == "siren" else "quiet"

    return Device(("arm", "disarm", "door", "second"), ("off", 0), rule, "quiet")


def rate_limiter(requests, window):
    """The window opens with its first request."""

    def rule(state, action):
        used, left = state
        if action == "second":
            return ((used, left - 1) if left > 1 else (0, 0)), "-"
        if used == requests:
            return state, 429
        return (used + 1, left or window), 200

    return Device(("request", "second"), (0, 0), rule, "-")


def back_off(longest):
    def rule(state, action):
        delay, left = state
        if action == "second":
            return (delay, max(left - 1, 0)), "retry" if left == 1 else "-"
        if left:
            return state, "-"
        return ((1, 0) if action == "answer" else (min(2 * delay, longest), delay)), "-"

    return Device(("refusal", "answer", "second"), (1, 0), rule, "-")


def thermostat(low, high, top):
    def rule(state, action):
        degrees = min(max(state[0] + (1 if action == "warmer" else -1), 0), top)
        heating = degrees <= low or (state[1] and degrees < high)
        return (degrees, heating), heating

    return Device(("warmer", "colder"), ((low + high) // 2, False), rule, False)


def washing_machine(*lengths):
    plan = [
        name for name, n in zip(("wash", "rinse", "spin"), lengths, strict=True) for _ in range(n)
    ]

    def rule(state, action):
        done, paused = state
        if action == "start":
            done, paused = done or 0, False
        elif action == "pause":
            paused = done is not None
        elif action == "pull":
            return state, "opens" if done is None else "locked"
        elif done is not None and not paused:
            done = done + 1 if done + 1 < len(plan) else None
        return (done, paused), "idle" if done is None else "paused" if paused else plan[done]

    return Device(("start", "pause", "pull", "minute"), (None, False), rule, "idle")


def login_lock_out(tries, minutes):
    def rule(state, action):
        wrong, left = state
        if action == "minute":
            return (wrong, max(left - 1, 0)), "-"
        if left:
            return state, "no"
        if action == "right":
            return (0, 0), "yes"
        return ((wrong + 1, 0) if wrong + 1 < tries else (0, minutes)), "no"

    return Device(("right", "wrong", "minute"), (0, 0), rule, "-")


def double_click(gap):
    def rule(left, action):
        if action == "click":
            return (0, "double") if left else (gap, "-")
        if action == "move":
            return 0, "-"
        return max(left - 1, 0), "single" if left == 1 else "-"

    return Device(("click", "move", "tick"), 0, rule, "-")


def lease(term):
    def rule(state, action):
        holder, left = state
        if action == "second":
            return (state[0], left - 1) if left > 1 else (None, 0), "-"
        verb, client = action.split()
        if verb == "take":
            return ((client, term), "granted") if holder in (None, client) else (state, "busy")
        return ((None, 0), "ok") if holder == client else (state, "not yours")

    return Device(("take a", "take b", "free a", "free b", "second"), (None, 0), rule, "-")


def coffee_maker(cups, tank):
    def rule(state, action):
        brewed, water = state
        if action == "brew" and water:
            brewed, water = min(brewed + 1, cups), water - 1
        elif action == "brew":
            return state, "fill me"
        brewed, water = (0 if action == "descale" else brewed), tank if action == "fill" else water
        return (brewed, water), "descale me" if brewed == cups else "ready"

    return Device(("brew", "fill", "descale"), (0, tank), rule, "ready")


def alarm_clock(snooze, snoozes):
    def rule(state, action):
        left, used = state  # None when it is off, 0 when it rings
        if action == "off":
            left, used = None, 0
        elif action == "due" and left is None:
            left = 0
        elif action == "snooze" and left == 0 and used < snoozes:
            left, used = snooze, used + 1
        elif action == "minute" and left:
            left -= 1
        return (left, used), left == 0

    return Device(("due", "snooze", "off", "minute"), (None, 0), rule, False)


def garage_door(travel):
    def rule(state, action):
        height, way, moving = state
        if action == "button":
            way, moving = (way if moving else -way), not moving
        elif action == "beam" and moving:
            way = 1
        elif action == "second" and moving:
            height = min(max(height + way, 0), travel)
            moving = 0 < height < travel
        return (height, way, moving), {0: "shut", travel: "open"}.get(height, "between")

    return Device(("button", "beam", "second"), (0, -1, False), rule, "shut")


def write_buffer(size):
    def rule(held, action):
        if action == "write":
            return (held + 1) % size, "written" if held + 1 == size else "buffered"
        return (0, "written" if held else "clean") if action == "flush" else (held, "alive")

    return Device(("write", "flush", "ping"), 0, rule)


def hotel_safe(code):
    """It opens on the third right digit in a row, with no key for enter."""

    def rule(state, action):
        if action == "shut" or state == code:
            return ("", "shut") if action == "shut" else (state, "open")
        typed = state + action
        while not code.startswith(typed):
            typed = typed[1:]
        return typed, "open" if typed == code else "shut"

    return Device((*DIGITS, "shut"), "", rule, "shut")


def cash_machine(pin):
    """It judges each third digit, and gives the card back after a wrong PIN."""

    def rule(state, action):
        if action == "eject":
            return None, "card" if state is not None else "-"
        if state is None:
            return ((0, True), "pin?") if action == "card" else (None, "-")
        typed, right = state
        if typed == 3 or action not in DIGITS:
            return state, "cash" if typed == 3 and action == "withdraw" else "-"
        right = right and pin[typed] == action
        if typed < 2:
            return (typed + 1, right), "*"
        return ((3, True), "menu") if right else (None, "wrong")

    return Device((*DIGITS, "card", "eject", "withdraw"), None, rule, "-")


def bicycle_lock(code, size):
    def rule(wheels, action):
        if action == "pull":
            return wheels, wheels == code
        turned = int(action[-1])
        return tuple((w + (n == turned)) % size for n, w in enumerate(wheels)), False

    return Device(("wheel0", "wheel1", "wheel2", "pull"), (0, 0, 0), rule, False)


def retransmitter(wait, tries):
    def rule(state, action):
        if action == "ack":
            return None, "-"
        if action == "send":
            return ((wait, tries), "packet") if state is None else (state, "busy")
        if state is None or state[0] > 1:
            return state and (state[0] - 1, state[1]), "-"
        return ((wait, state[1] - 1), "packet") if state[1] else (None, "gave up")

    return Device(("send", "ack", "tick"), None, rule, "-")


DEVICES = {
    "-".join(map(str, [make.__name__, *(size if isinstance(size, tuple) else [size])])): partial(
        make, *(size if isinstance(size, tuple) else [size])
    )
    for make, sizes in {
        microwave: [(10, 30), (30, 90)],
        ticket_machine: [35, 100],
        snack_machine: [12, 60],
        burglar_alarm: [(10, 15), (60, 30)],
        rate_limiter: [(3, 20), (60, 4)],
        back_off: [16, 64],
        thermostat: [(18, 22, 40), (30, 70, 100)],
        washing_machine: [(8, 4, 3), (50, 30, 20)],
        login_lock_out: [(3, 15), (10, 100)],
        double_click: [5, 50],
        lease: [12, 100],
        coffee_maker: [(40, 3)],
        alarm_clock: [(9, 5)],
        garage_door: [20],
        write_buffer: [64],
        hotel_safe: ["482", "117"],
        cash_machine: ["605"],
        bicycle_lock: [((3, 1, 4), 6)],
        retransmitter: [(15, 5)],
    }.items()
    for size in sizes
}
