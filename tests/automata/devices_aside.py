"""Everyday devices that are kept aside: no learner or check is tuned on them."""

from functools import partial

from .mealy import Small


class Device(Small):
    """`initial` is the state after a reset, and `show` gives a reading for each sensor."""

    initial = 0

    def __init__(self, **settings):
        vars(self).update(settings)
        self.reset()

    def reset(self):
        self.state = self.initial

    def read(self, state, sensor):
        return self.show(state)[self.sensors.index(sensor)]


class Watchdog(Device):
    """Once it has bitten, only a reboot clears it."""

    actions, sensors = ("tick", "feed", "reboot"), ("bitten",)

    def step(self, idle, action):
        if action == "tick":
            return min(idle + 1, self.limit)
        return idle if action == "feed" and idle == self.limit else 0

    def show(self, idle):
        return (idle == self.limit,)


class WindowWatchdog(Device):
    """Feeding it too early is as much a fault as too late."""

    actions, sensors = ("tick", "feed", "clear"), ("fault",)

    def step(self, age, action):
        if age is None:
            return 0 if action == "clear" else None
        if action == "feed":
            return 0 if age >= self.opens else None
        age += action == "tick"
        return age if age < self.closes else None

    def show(self, age):
        return (age is None,)


class WebSession(Device):
    actions, sensors = ("login", "get", "minute", "logout"), ("status",)
    initial = 0, None

    def step(self, state, action):
        left, _ = state
        if action == "minute":
            return max(left - 1, 0), None
        if action == "logout":
            return 0, 204
        return (self.minutes, 200) if left or action == "login" else (0, 401)

    def show(self, state):
        return (state[1],)


class ScreenSaver(Device):
    actions, sensors = ("second", "touch", "password"), ("screen",)

    def step(self, idle, action):
        if action == "second":
            return min(idle + 1, self.locks)
        return idle if action == "touch" and idle == self.locks else 0

    def show(self, idle):
        return ("locked" if idle == self.locks else "dim" if idle >= self.dims else "bright",)


class PowerButton(Device):
    """Held for long enough, it switches the power over."""

    actions, sensors = ("down", "up", "tick"), ("power",)
    initial = False, None

    def step(self, state, action):
        on, held = state
        if action == "up":
            return on, None
        if action == "down":
            return on, held or 0
        if held is None or held == self.ticks:
            return state
        return on != (held + 1 == self.ticks), held + 1

    def show(self, state):
        return (state[0],)


class PairingButton(Device):
    """What a press means is told when it ends."""

    actions, sensors = ("hold", "release"), ("event",)
    initial = 0, "none"

    def step(self, state, action):
        held, _ = state
        if action == "hold":
            return min(held + 1, self.wipe), "none"
        meanings = (self.wipe, "wipe"), (self.pair, "pair"), (1, "click"), (0, "none")
        return 0, next(event for least, event in meanings if held >= least)

    def show(self, state):
        return (state[1],)


class CircuitBreaker(Device):
    """Opens after failures in a row, and allows one trial after it has cooled."""

    actions, sensors = ("success", "failure", "tick"), ("mode",)
    initial = "closed", 0

    def step(self, state, action):
        mode, count = state
        if mode == "open":
            count += action == "tick"
            return ("half open", 0) if count == self.cooling else (mode, count)
        if action != "failure":
            return state if action == "tick" else self.initial
        trips = mode == "half open" or count + 1 == self.failures
        return ("open", 0) if trips else (mode, count + 1)

    def show(self, state):
        return (state[0],)


class Odometer(Device):
    actions, sensors = ("drive", "service"), ("spanner",)

    def step(self, distance, action):
        return min(distance + 1, self.interval) if action == "drive" else 0

    def show(self, distance):
        return (distance == self.interval,)


class CarPark(Device):
    actions, sensors = ("enter", "leave"), ("sign",)

    def step(self, cars, action):
        return min(cars + 1, self.spaces) if action == "enter" else max(cars - 1, 0)

    def show(self, cars):
        return ("full" if cars == self.spaces else "spaces",)


class LoyaltyCard(Device):
    actions, sensors = ("buy", "browse"), ("till",)
    initial = 0, "idle"

    def step(self, state, action):
        if action == "browse":
            return state[0], "idle"
        stamps = (state[0] + 1) % self.every
        return stamps, "pay" if stamps else "free"

    def show(self, state):
        return (state[1],)


class StairLight(Device):
    actions, sensors = ("press", "second"), ("lit", "blinking")

    def step(self, left, action):
        return self.seconds if action == "press" else max(left - 1, 0)

    def show(self, left):
        return left > 0, 0 < left <= 3


class Toaster(Device):
    actions, sensors = ("lever", "second", "eject"), ("heating",)

    def step(self, left, action):
        if action == "lever":
            return left or self.seconds
        return max(left - 1, 0) if action == "second" else 0

    def show(self, left):
        return (left > 0,)


class DoorKeypad(Device):
    """Opens whenever the last digits are the code."""

    sensors = ("open",)
    initial = ""

    @property
    def actions(self):
        return tuple(self.keys)

    def step(self, typed, action):
        typed += action
        while not self.code.startswith(typed):
            typed = typed[1:]
        return typed

    def show(self, typed):
        return (typed == self.code,)


class Safe(Device):
    """Judges each three digits, and stays open until it is shut."""

    actions, sensors = (*"0123456789", "shut"), ("display",)
    initial = 0, True

    def step(self, state, action):
        typed, right = state
        if action == "shut":
            return self.initial
        if typed == 3:
            return state
        right = right and action == self.code[typed]
        return self.initial if typed == 2 and not right else (typed + 1, right)

    def show(self, state):
        return ("open" if state[0] == 3 else "-" * state[0],)


class SimCard(Device):
    """Without a way to unblock it, too many wrong PINs are a trap."""

    actions, sensors = ("right pin", "wrong pin", "puk"), ("reply",)
    initial = 0, None

    def step(self, state, action):
        wrong, _ = state
        if wrong == self.tries:
            return (0, "ok") if action == "puk" and self.unblocks else (wrong, "blocked")
        if action == "puk":
            return wrong, "denied"
        return (0, "ok") if action == "right pin" else (wrong + 1, "denied")

    def show(self, state):
        return (state[1],)


class TokenBucket(Device):
    actions, sensors = ("request", "refill"), ("reply",)
    initial = 0, None

    def step(self, state, action):
        used, _ = state
        if action == "refill":
            return max(used - 1, 0), None
        return (used + 1, 200) if used < self.burst else (used, 429)

    def show(self, state):
        return (state[1],)


class Relay(Device):
    """It counts whole cycles of on and off."""

    actions, sensors = ("on", "off", "replace"), ("closed", "worn")
    initial = False, 0

    def step(self, state, action):
        closed, cycles = state
        if action == "replace":
            return self.initial
        return action == "on", min(cycles + (closed and action == "off"), self.life)

    def show(self, state):
        return state[0], state[1] == self.life


class Debouncer(Device):
    actions, sensors = ("high", "low"), ("level",)
    initial = "low", 0

    def step(self, state, action):
        level, run = state
        return (action, 0) if action == level or run + 1 == self.samples else (level, run + 1)

    def show(self, state):
        return (state[0],)


class TrafficLight(Device):
    """A request is served once green has lasted its least time."""

    actions, sensors = ("second", "request"), ("light",)
    initial = "green", 0, False

    def step(self, state, action):
        light, age, asked = state
        if action == "request":
            return light, age, light == "green"
        if light == "green":
            due = age == self.green
            return ("red", 0, False) if due and asked else (light, age + (not due), asked)
        return self.initial if age + 1 == self.red else (light, age + 1, False)

    def show(self, state):
        return (state[0],)


class KeepAlive(Device):
    """Probes an idle peer, and hangs up after three probes with no answer."""

    actions, sensors = ("connect", "data", "tick"), ("sent",)
    initial = None, "nothing"

    def step(self, state, action):
        idle, _ = state
        if idle is None:
            return (0, "accept") if action == "connect" else self.initial
        if action != "tick":
            return (0, "ack") if action == "data" else (idle, "busy")
        if idle + 1 == 4 * self.period:
            return None, "close"
        return idle + 1, "nothing" if (idle + 1) % self.period else "probe"

    def show(self, state):
        return (state[1],)


DEVICES = {
    "watchdog 24": partial(Watchdog, limit=24),
    "watchdog 100": partial(Watchdog, limit=100),
    "window watchdog": partial(WindowWatchdog, opens=6, closes=20),
    "web session 15": partial(WebSession, minutes=15),
    "web session 60": partial(WebSession, minutes=60),
    "screen saver": partial(ScreenSaver, dims=20, locks=45),
    "power button 8": partial(PowerButton, ticks=8),
    "power button 40": partial(PowerButton, ticks=40),
    "pairing button": partial(PairingButton, pair=12, wipe=50),
    "circuit breaker 5": partial(CircuitBreaker, failures=5, cooling=30),
    "circuit breaker 20": partial(CircuitBreaker, failures=20, cooling=12),
    "odometer": partial(Odometer, interval=90),
    "car park": partial(CarPark, spaces=48),
    "loyalty card 12": partial(LoyaltyCard, every=12),
    "loyalty card 100": partial(LoyaltyCard, every=100),
    "stair light": partial(StairLight, seconds=75),
    "toaster": partial(Toaster, seconds=36),
    "door keypad": partial(DoorKeypad, keys="0123456789", code="583"),
    "small door keypad": partial(DoorKeypad, keys="1234", code="313"),
    "safe": partial(Safe, code="906"),
    "sim card": partial(SimCard, tries=10, unblocks=True),
    "sim card with no puk": partial(SimCard, tries=3, unblocks=False),
    "token bucket": partial(TokenBucket, burst=32),
    "relay": partial(Relay, life=25),
    "debouncer": partial(Debouncer, samples=16),
    "traffic light": partial(TrafficLight, green=18, red=9),
    "keep-alive": partial(KeepAlive, period=15),
    "brief keep-alive": partial(KeepAlive, period=4),
}
