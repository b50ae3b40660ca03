# Everyday devices; see gadgets.py.

world HandDryer(n = 20):
    state left: 0..n = 0
    action hands: left = n if left == 0 else left
    action second: left = max(left - 1, 0)
    sensor blowing = left > 0

world Turnstile(n = 75):
    state paid: bool = false
    state coins: 0..n = 0
    action coin when not paid and coins < n:
        paid = true
        coins += 1
    action push: paid = false
    action empty: coins = 0
    sensor unlocked = paid

world Vending(n = 65):
    state credit: 0..n + 25 = 0
    state can: bool = false
    action nickel when credit < n: credit += 5
    action dime when credit < n: credit += 10
    action quarter when credit < n: credit += 25
    action buy when credit >= n:
        credit = 0
        can = true
    action take: can = false
    action refund: credit = 0
    sensor tray = can

world Stopwatch(n = 60):
    state seconds: mod n = 0
    state minutes: mod 3 = 0
    state going: bool = false
    action button: going = not going
    action zero when not going:
        seconds = 0
        minutes = 0
    action tick when going:
        seconds += 1
        if seconds == 0: minutes += 1
    sensor shown = minutes

world SupervisedTasks(n = 16):
    state age: 0..n = 0
    state first: bool = false
    state second: bool = false
    action one: first = true
    action two: second = true
    action tick: age = min(age + 1, n)
    after:
        if first and second:
            age = 0
            first = false
            second = false
    sensor barking = age == n

world Locker:
    const code = [3, 3, 8]
    state typed: 0..2 = 0
    state right: bool = true
    state open: bool = false
    action key(digit: 1..9) when not open:
        right = right and digit == code[typed]
        if typed == 2:
            open = right
            right = true
        typed = (typed + 1) % 3
    action shut:
        open = false
        typed = 0
        right = true
    sensor door = open

world SlowKeypad(n = 5):
    const code = [2, 0, 3]
    state at: 0..3 = 0
    state idle: 0..n = 0
    action key(digit: 0..4) when at < 3:
        at = at + 1 if digit == code[at] else 0
        idle = 0
    action second when at > 0:
        idle += 1
        if idle == n:
            at = 0
            idle = 0
    sensor open = at == 3

world Dimmer(n = 8):
    state down: bool = false
    state held: 0..n = 0
    state level: mod 4 = 0
    action press: down = true
    action release:
        down = false
        held = 0
    action tick when down:
        held += 1
        if held == n:
            level += 1
            held = 0
    sensor brightness = level

world Fuse(n = 40):
    state heat: 0..n = 0
    action overload: heat = min(heat + 1, n)
    action surge: heat = min(heat + 10, n)
    action rest when heat < n: heat = max(heat - 1, 0)
    action replace: heat = 0
    sensor blown = heat == n

world FixedWindow(n = 10):
    state calls: 0..n + 1 = 0
    state clock: mod 12 = 0
    action call: calls = min(calls + 1, n + 1)
    action tick:
        clock += 1
        if clock == 0: calls = 0
    sensor refused = calls > n

world Redial(n = 6):
    state tries: 0..n = 0
    state wait: 0..3 * n = 0
    action busy when wait == 0 and tries < n:
        tries += 1
        wait = 3 * tries
    action answer when wait == 0: tries = 0
    action second: wait = max(wait - 1, 0)
    sensor dialling = wait == 0 and tries < n

world Glitch(n = 12):
    state pin: bool = false
    state stable: 0..n = 0
    state out: bool = false
    action flip:
        pin = not pin
        stable = 0
    action clock:
        stable = min(stable + 1, n)
        if stable == n: out = pin
    sensor level = out

world Carton(n = 24):
    state held: bool = false
    state packed: mod n = 0
    state sealed: bool = false
    action pick when not sealed: held = true
    action place when held:
        held = false
        packed += 1
        sealed = packed == 0
    action ship: sealed = false
    sensor gripping = held
    sensor full = sealed

world Museum(n = 50):
    state inside: 0..n = 0
    state open: bool = true
    action enter when open: inside = min(inside + 1, n)
    action leave: inside = max(inside - 1, 0)
    action doors: open = not open
    sensor admits = open and inside < n
    sensor lights = inside > 0

world Sprinkler(n = 14):
    state dry: 0..n = 0
    state auto: bool = true
    state watering: bool = false
    action sun:
        watering = auto and dry == n
        dry = 0 if watering else min(dry + 1, n)
    action cloud: watering = false
    action rain:
        dry = 0
        watering = false
    action mode: auto = not auto
    sensor valve = watering

world SmokeAlarm(n = 45):
    state smoky: bool = false
    state hushed: 0..n = 0
    action smoke: smoky = true
    action air: smoky = false
    action hush when smoky: hushed = n
    action second: hushed = max(hushed - 1, 0)
    sensor horn = smoky and hushed == 0

world Phone(n = 10):
    state wrong: 0..n = 0
    state unlocked: bool = false
    action good when wrong < n:
        unlocked = true
        wrong = 0
    action bad when not unlocked: wrong = min(wrong + 1, n)
    action sleep: unlocked = false
    action restore: wrong = 0
    sensor home = unlocked

world Autosave(n = 30):
    state edits: 0..n = 0
    state idle: 0..5 = 0
    action edit:
        edits += 1
        idle = 0
    action pause when edits > 0: idle += 1
    action save: edits = 0
    after:
        if edits == n or idle == 5: edits = 0
        if edits == 0: idle = 0
    sensor dirty = edits > 0

world Dishwasher(n = 18):
    state minute: 0..n = 0
    state open: bool = false
    state washes: 0..6 = 0
    action door: open = not open
    action start when minute == 0 and not open: minute = 1
    action wait when minute > 0 and not open:
        if minute == n: washes = min(washes + 1, 6)
        minute = (minute + 1) % (n + 1)
    action salt when open: washes = 0
    sensor busy = minute > 0
    sensor needs_salt = washes == 6

world Treadmill(n = 9):
    state speed: 0..n = 0
    state clipped: bool = true
    state warm: 0..3 = 0
    action faster when clipped and warm == 3: speed = min(speed + 1, n)
    action slower: speed = max(speed - 1, 0)
    action second when clipped: warm = min(warm + 1, 3)
    action clip:
        clipped = not clipped
        speed = 0
        warm = 0
    sensor display = speed

world Lockstep(n = 100):
    state frames: mod n = 0
    state key: bool = true
    action frame:
        frames += 1
        key = frames == 0
    action cut:
        frames = 0
        key = true
    action skip: key = false
    sensor keyframe = key

world Escalator(n = 90):
    state idle: 0..n = n
    state halted: bool = false
    action rider when not halted: idle = 0
    action second: idle = min(idle + 1, n)
    action emergency:
        halted = true
        idle = n
    action key: halted = false
    sensor speed = 0 if idle == n else 1 if idle >= 30 else 2
