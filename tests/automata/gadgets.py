"""Everyday devices as plain objects and, in `gadgets.dsl`, as declared worlds.

They were written without regard to the check, and dealt at random into two halves.
"""

import random
from functools import partial
from pathlib import Path

import worldsdsl

from .mealy import Small

ALL = {}


class Gadget(Small):
    """Public methods are the actions. Attributes are the state, with their first values."""

    said = None  # what the last action returned
    sensors = ("said",)

    def __init_subclass__(cls):
        ALL[cls.__name__] = cls
        public = {k: v for k, v in vars(cls).items() if k[0] != "_"}
        methods = [k for k, v in public.items() if callable(v)]
        cls.actions = (*public.get("keys", ""), *methods)
        cls._fields = ["said", *(k for k, v in public.items() if isinstance(v, int | str | None))]

    def act(self, action):
        self.said = self._key(action) if len(action) == 1 else getattr(self, action)()

    def sense(self, sensor):
        return getattr(self, sensor)

    def reset(self):
        vars(self).clear()

    @property
    def state(self):
        return tuple(getattr(self, field) for field in self._fields)

    def _at(self, state):
        twin = type(self)()
        vars(twin).update(zip(self._fields, state, strict=True))
        return twin

    def step(self, state, action):
        twin = self._at(state)
        twin.act(action)
        return twin.state

    def read(self, state, sensor):
        return self._at(state).sense(sensor)


class Kettle(Gadget):
    sensors = ("on",)
    on, heat = False, 0

    def switch(self):
        self.on = not self.on

    def refill(self):
        self.heat = 0

    def second(self):
        self.heat = min(self.heat + 1, 40) if self.on else max(self.heat - 1, 0)
        self.on = self.on and self.heat < 40


class EggTimer(Gadget):
    left, running = 60, False

    def start(self):
        self.running = True

    def pause(self):
        self.running = False

    def clear(self):
        self.left, self.running = 60, False

    def tick(self):
        self.left -= self.running and self.left > 0
        return "ring" if self.left == 0 else None


class PinPad(Gadget):
    keys, typed = tuple("012345678"), ""

    def _key(self, digit):
        self.typed = (self.typed + digit)[:4]
        self.typed = self.typed if "581".startswith(self.typed) else "x"

    def enter(self):
        right, self.typed = self.typed == "581", ""
        return "open" if right else "denied"


class RollingKeypad(Gadget):
    sensors = ("unlocked",)
    keys, last = tuple("0123456789"), ""
    unlocked = property(lambda self: self.last == "907")

    def _key(self, digit):
        self.last = (self.last + digit)[-3:]


class AlarmPanel(Gadget):
    sensors = ("armed", "siren")
    keys, typed, armed, siren = tuple("123456"), "", False, False

    def _key(self, digit):
        self.typed += digit
        if len(self.typed) == 3:
            if self.typed == "264":
                self.armed = self.siren = False
            self.typed = ""

    def arm(self):
        self.armed, self.typed = True, ""

    def motion(self):
        self.siren = self.armed


class Heartbeat(Gadget):
    sensors = ("status",)
    silent = 0
    status = property(lambda self: ("alive", "alive", "suspect", "dead")[self.silent // 15])

    def beat(self):
        self.silent = 0 if self.silent < 45 else 45

    def tick(self):
        self.silent = min(self.silent + 1, 45)

    def rejoin(self):
        self.silent = 0


class BankSession(Gadget):
    idle, stage = 0, 0

    def password(self):
        self.stage, self.idle = max(self.stage, 1), 0

    def token(self):
        self.stage = 2 if self.stage else 0

    def balance(self):
        self.idle = 0
        return 200 if self.stage == 2 else 401

    def logout(self):
        self.stage = self.idle = 0

    def minute(self):
        self.idle += self.stage > 0
        if self.idle >= (5 if self.stage == 1 else 30):
            self.logout()


class Headset(Gadget):
    sensors = ("mode",)
    mode, down, held = "off", False, 0

    def press(self):
        self.down = True

    def release(self):
        if self.held >= 50:
            self.mode = "pairing"
        elif self.held >= 10:
            self.mode = "on" if self.mode == "off" else "off"
        self.down, self.held = False, 0

    def tick(self):
        self.held = min(self.held + self.down, 50)


class Breaker(Gadget):
    failures, wait, trials = 0, 0, 0

    def success(self):
        if self.wait:
            return "rejected"
        self.failures, self.trials = 0, max(self.trials - 1, 0)
        return "ok"

    def failure(self):
        if self.wait:
            return "rejected"
        self.failures += 1
        if self.trials or self.failures == 5:
            self.failures, self.wait, self.trials = 0, 30, 3
        return "error"

    def second(self):
        self.wait = max(self.wait - 1, 0)


class LeakyBucket(Gadget):
    level = 0

    def small(self):
        return self._pour(1)

    def large(self):
        return self._pour(5)

    def drip(self):
        self.level = max(self.level - 2, 0)

    def _pour(self, size):
        fits = self.level + size <= 50
        self.level += size * fits
        return 200 if fits else 429


class Quota(Gadget):
    used = 0

    def get(self):
        self.used = min(self.used + 1, 101)
        return 200 if self.used <= 100 else 429

    def status(self):
        return "low" if self.used >= 80 else "fine"

    def midnight(self):
        self.used = 0


class Reconnect(Gadget):
    delay, wait, up = 1, 0, True

    def drop(self):
        if self.up:
            self.up, self.wait, self.delay = False, self.delay, min(2 * self.delay, 32)

    def ack(self):
        if self.up:
            self.delay = 1

    def tick(self):
        self.wait = max(self.wait - 1, 0)
        if not self.up and not self.wait:
            self.up = True
            return "dial"
        return None


class Integrator(Gadget):
    sensors = ("out",)
    total, out = 0, False

    def high(self):
        self.total = min(self.total + 1, 20)
        self.out = self.out or self.total == 20

    def low(self):
        self.total = max(self.total - 1, 0)
        self.out = self.out and self.total > 0


class SearchBox(Gadget):
    wait, letters = 0, 0

    def letter(self):
        self.letters, self.wait = min(self.letters + 1, 3), 25

    def escape(self):
        self.letters = self.wait = 0

    def tick(self):
        due, self.wait = self.wait == 1, max(self.wait - 1, 0)
        return "search" if due and self.letters == 3 else None


class KeyRepeat(Gadget):
    held = None

    def down(self):
        self.held = 0
        return "a"

    def up(self):
        self.held = None

    def tick(self):
        if self.held is not None:
            self.held = self.held + 1 if self.held < 32 else 30
        return "a" if self.held == 30 else None


class Stapler(Gadget):
    used, opened = 0, False

    def staple(self):
        works = not self.opened and self.used < 50
        self.used += works
        return works

    def lid(self):
        self.opened = not self.opened

    def load(self):
        self.used *= not self.opened


class Photocopier(Gadget):
    sensors = ("paper_out", "toner_low")
    sheets, toner = 10, 35
    paper_out = property(lambda self: self.sheets == 0)
    toner_low = property(lambda self: self.toner == 0)

    def copy(self):
        if self.sheets and self.toner:
            self.sheets, self.toner = self.sheets - 1, self.toner - 1

    def add_paper(self):
        self.sheets = 10

    def add_toner(self):
        self.toner = 35


class Volume(Gadget):
    sensors = ("bars",)
    level, muted = 20, False
    bars = property(lambda self: 0 if self.muted else self.level // 10)

    def louder(self):
        self.level, self.muted = min(self.level + 1, 60), False

    def softer(self):
        self.level = max(self.level - 1, 0)

    def mute(self):
        self.muted = not self.muted


class Pomodoro(Gadget):
    sensors = ("resting",)
    minutes, rounds, resting = 0, 0, False

    def minute(self):
        self.minutes += 1
        if self.minutes == (25 if not self.resting else 15 if self.rounds == 3 else 5):
            self.skip()

    def skip(self):
        self.rounds = (self.rounds + self.resting) % 4
        self.minutes, self.resting = 0, not self.resting


class Tennis(Gadget):
    ours, theirs = 0, 0

    def win(self):
        return self._score(self.ours + 1, self.theirs)

    def lose(self):
        return self._score(self.ours, self.theirs + 1)

    def _score(self, ours, theirs):
        over = max(ours, theirs) >= 11 and abs(ours - theirs) >= 2
        self.ours, self.theirs = (
            (0, 0) if over else (10, 10) if ours == theirs == 11 else (ours, theirs)
        )
        return ("won" if ours > theirs else "lost") if over else None


class Lives(Gadget):
    sensors = ("lives",)
    lives, coins = 3, 0

    def coin(self):
        if self.lives:
            self.coins = (self.coins + 1) % 100
            self.lives = min(self.lives + (self.coins == 0), 5)

    def hit(self):
        self.lives = max(self.lives - 1, 0)

    def new_game(self):
        self.lives, self.coins = 3, 0


class Nagle(Gadget):
    queued, age = 0, 0

    def write(self):
        self.queued += 1
        return self.flush() if self.queued == 16 else 0

    def tick(self):
        self.age += self.queued > 0
        return self.flush() if self.age == 10 else 0

    def flush(self):
        sent, self.queued, self.age = self.queued, 0, 0
        return sent


class Pool(Gadget):
    lent, draining = 0, False

    def acquire(self):
        granted = self.lent < 20 and not self.draining
        self.lent += granted
        return granted

    def release(self):
        self.lent = max(self.lent - 1, 0)
        self.draining = self.draining and self.lent > 0

    def drain(self):
        self.draining = self.lent > 0


class Starter(Gadget):
    """The motor may be started twelve times between services."""

    sensors = ("running", "service")
    running, starts = False, 0
    service = property(lambda self: self.starts == 12)

    def on(self):
        if not self.running and not self.service:
            self.running, self.starts = True, self.starts + 1

    def off(self):
        self.running = False

    def overhaul(self):
        self.starts *= self.running


class LiftDoor(Gadget):
    sensors = ("door", "buzzer")
    door, wait, blocked = "shut", 0, 0
    buzzer = property(lambda self: self.blocked == 4)

    def call(self):
        self.door, self.wait = "open", 8

    def beam(self):
        if self.door == "closing":
            self.blocked = min(self.blocked + 1, 4)
            self.call()

    def tick(self):
        self.wait = max(self.wait - 1, 0)
        if not self.wait and self.door == "open":
            self.door, self.wait = "closing", 3
        elif not self.wait:
            self.door, self.blocked = "shut", 0


class Boiler(Gadget):
    """It does not fire again until it has rested."""

    sensors = ("burning", "target")
    burning, target, rest = False, 18, 0

    def warmer(self):
        self.target = min(self.target + 1, 22)

    def cooler(self):
        self.target = max(self.target - 1, 16)

    def minute(self):
        wanted = self.target > 19
        self.rest = 12 if self.burning and not wanted else max(self.rest - 1, 0)
        self.burning = wanted and not self.rest


class PasswordAge(Gadget):
    days, grace = 0, 3

    def day(self):
        self.days = min(self.days + 1, 90)

    def login(self):
        if self.days < 90:
            return "ok"
        self.grace = max(self.grace - 1, -1)
        return "expired" if self.grace < 0 else "ok"

    def change(self):
        self.days, self.grace = 0, 3


class DupAck(Gadget):
    window, dups = 1, 0

    def ack(self):
        self.window, self.dups = min(self.window + 1, 32), 0
        return self.window

    def duplicate(self):
        self.dups = min(self.dups + 1, 4)
        if self.dups == 3:
            self.window = max(self.window // 2, 1)
            return "resend"
        return None

    def timeout(self):
        self.window, self.dups = 1, 0


class StickyKeys(Gadget):
    sensors = ("sticky",)
    sticky, down, taps = False, False, 0

    def shift_down(self):
        self.down = True

    def shift_up(self):
        self.taps, self.down = self.taps + self.down, False
        if self.taps == 5:
            self.sticky, self.taps = not self.sticky, 0

    def letter(self):
        self.taps = 0

    def click(self):
        self.taps = 0


class CheatCode(Gadget):
    keys, at = tuple("udlr"), 0

    def _key(self, key):
        self.at = self.at + 1 if key == "uuddlr"[self.at] else int(key == "u")
        done, self.at = self.at == 6, self.at % 6
        return "bonus" if done else None


class Uart(Gadget):
    bits, odd = 0, False

    def zero(self):
        return self._bit(False)

    def one(self):
        return self._bit(True)

    def _bit(self, high):
        if self.bits == 10:
            verdict = "framing" if not high else "parity" if self.odd else "byte"
            self.bits, self.odd = 0, False
            return verdict
        if self.bits or not high:
            self.bits, self.odd = self.bits + 1, self.odd != high
        return None


class BusOff(Gadget):
    errors = 0

    def sent(self):
        self.errors -= 0 < self.errors < 96
        return self.errors < 96

    def error(self):
        self.errors = min(self.errors + 8, 96)
        return "active" if self.errors < 48 else "passive"

    def restart(self):
        self.errors *= self.errors < 96


class JobQueue(Gadget):
    job, attempts = "none", 0

    def submit(self):
        self.job = "queued" if self.job == "none" else self.job

    def take(self):
        taken = self.job == "queued"
        self.job = "running" if taken else self.job
        return taken

    def done(self):
        if self.job == "running":
            self.job, self.attempts = "none", 0

    def fail(self):
        if self.job != "running":
            return None
        self.attempts = (self.attempts + 1) % 25
        self.job = "queued" if self.attempts else "none"
        return "retry" if self.attempts else "dead letter"


class Charger(Gadget):
    sensors = ("led", "plugged")
    charge, plugged = 50, False
    led = property(
        lambda self: "red" if self.charge < 15 else "green" if self.charge == 100 else ""
    )

    def plug(self):
        self.plugged = True

    def unplug(self):
        self.plugged = False

    def minute(self):
        self.charge = min(self.charge + 2, 100) if self.plugged else max(self.charge - 1, 0)


class Wipers(Gadget):
    speed, since = 0, 0

    def faster(self):
        self.speed, self.since = min(self.speed + 1, 3), 0

    def slower(self):
        self.speed, self.since = max(self.speed - 1, 0), 0

    def tick(self):
        self.since = (self.since + 1) % (1, 20, 7, 3)[self.speed]
        return self.speed > 0 and self.since == 0


class CarLock(Gadget):
    """It locks again if no door is opened in time."""

    sensors = ("locked", "ajar")
    locked, ajar, left = True, False, 0

    def unlock(self):
        self.left, self.locked = 30 if self.locked else self.left, False

    def lock(self):
        self.locked, self.left = not self.ajar, 0

    def pull(self):
        self.ajar, self.left = not self.locked, 0

    def slam(self):
        self.ajar = False

    def second(self):
        self.locked, self.left = self.locked or self.left == 1, max(self.left - 1, 0)


class Autoscaler(Gadget):
    sensors = ("replicas",)
    replicas, streak = 1, 0

    def busy(self):
        self.streak = max(self.streak, 0) + 1
        if self.streak == 3:
            self.replicas, self.streak = min(self.replicas + 1, 5), 0

    def idle(self):
        self.streak = min(self.streak, 0) - 1
        if self.streak == -15:
            self.replicas, self.streak = max(self.replicas - 1, 1), 0

    def normal(self):
        self.streak = 0


class Paywall(Gadget):
    articles, member = 0, False

    def article(self):
        self.articles = min(self.articles + (not self.member), 11)
        return self.member or self.articles <= 10

    def home(self):
        return True

    def video(self):
        return self.member

    def subscribe(self):
        self.member = True

    def cancel(self):
        self.member = False

    def new_month(self):
        self.articles = 0


class ResetChord(Gadget):
    sensors = ("screen",)
    screen, power, volume, held = "home", False, False, 0

    def power_down(self):
        self.power = True

    def power_up(self):
        self.power, self.held = False, 0

    def volume_down(self):
        self.volume = True

    def volume_up(self):
        self.volume, self.held = False, 0

    def tap(self):
        self.screen = "home"

    def tick(self):
        self.held = min(self.held + (self.power and self.volume), 20)
        self.screen = "recovery" if self.held == 20 else self.screen


class Defrost(Gadget):
    sensors = ("doing",)
    doing, run = "idle", 0

    def warm(self):
        self.doing = "cool" if self.doing == "idle" else self.doing

    def cold(self):
        self.doing = "idle" if self.doing == "cool" else self.doing

    def tick(self):
        self.run = (self.run + (self.doing != "idle")) % 52
        if self.run >= 48:
            self.doing = "defrost"
        elif self.doing == "defrost":
            self.doing = "idle"


class FizzBuzz(Gadget):
    n = 0

    def count(self):
        self.n = (self.n + 1) % 15
        return "fizz" * (self.n % 3 == 0) + "buzz" * (self.n % 5 == 0)

    def again(self):
        self.n = 0


class ShotClock(Gadget):
    left, live = 24, False

    def whistle(self):
        self.live = not self.live

    def rebound(self):
        self.left = max(self.left, 14)

    def turnover(self):
        self.left = 24

    def second(self):
        self.left -= self.live
        if self.left:
            return None
        self.left, self.live = 24, False
        return "horn"


class Declared(Small):
    """A declared world, driven and judged as the objects are."""

    def __init__(self, name, **arguments):
        self.world = worldsdsl.load(Path(__file__).with_suffix(".dsl")).world(name, **arguments)
        self.box = box = self.world.start()
        self.actions, self.sensors = box.actions, box.sensors
        self.act, self.sense, self.reset = box.act, box.sense, box.reset
        self.step, self.read = self.world.step, self.world.read

    state = property(lambda self: self.box.state)


for _line in Path(__file__).with_suffix(".dsl").read_text().splitlines():
    if _line.startswith("world "):
        _name = _line.split()[1].split("(")[0].rstrip(":")
        ALL[_name] = partial(Declared, _name)

_names = random.Random(0).sample(sorted(ALL), len(ALL))
TUNED = {name: ALL[name] for name in sorted(_names[::2])}
ASIDE = {name: ALL[name] for name in sorted(_names[1::2])}
