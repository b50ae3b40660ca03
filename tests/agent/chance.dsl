# Worlds with chance and reward, whose values are known in closed form.

# A fair walk to either end. Sweeps alone would creep.
world Ruin(n = 200, purse = 50):
    state money: 0..n = purse
    action bet when money > 0:
        choose change in [-1, 1]
        money += change
    action wait: pass
    sensor held = money
    goal money == n

# The prize is behind a door that no sensor shows.
world Doors:
    type Side = left | right
    state prize: Side = random
    state won: bool = false
    action open(side: Side):
        won = side == prize
        stop
    sensor rich = won
    goal won

world Mint(pay = 1):
    state side: bool = false
    action toss:
        side = random
        if side: reward pay
    sensor shown = side

# Each of three counters climbs by chance, at a cost, and may slip back or break.
world Climb(n = 10, risk = 0):
    state at: (0..n - 1)[0..2] = 0
    action up(i: 0..2):
        reward -1
        choose luck in [1, 1, -1]
        at[i] = max(0, min(n - 1, at[i] + luck))
        if sum(at) == 3 * (n - 1) or (risk > 0 and sum(at) > 0 and (at[0] * 7 + at[1] * 13 + at[2] * 29) % risk == 0): stop
    sensor place = at
    goal sum(at) == 3 * (n - 1)

# A slippery field with scattered holes.
world Field(n = 1000, holes = 0):
    state x: 0..n - 1 = 0
    state y: 0..n - 1 = 0
    action go(d: Dir):
        choose way in [prev(d), d, next(d)]
        x = max(0, min(n - 1, x + int(way == east) - int(way == west)))
        y = max(0, min(n - 1, y + int(way == south) - int(way == north)))
        reward -1
        if x + y == 2 * n - 2 or (holes > 0 and (x * x * 31 + y * y * 17 + x * y) % holes == 1): stop
    sensor across = x
    sensor down = y
    goal x + y == 2 * n - 2

# One may stop, but to go on pays more and more.
world Farm:
    state ripe: bool = false
    action tend:
        reward 3 if ripe else -1
        ripe = not ripe
    action sell: stop
    sensor crop = ripe

# Choices within choices, of widths that vary, and some of no weight.
world Market:
    state stock: 0..5 = 0
    action trade(bold: bool):
        choose sold in 0..5 by [1, stock, int(stock > 1), 0, 0, 0]
        stock -= sold
        reward sold
        if bold and sold > 0:
            for _ in 1..sold:
                if chance(0.25): stock += 1
        elif chance(0.1): stop
    sensor left = stock

# The same field, against the clock.
world Race(n = 70, limit = 290):
    state x: 0..n - 1 = 0
    state y: 0..n - 1 = 0
    state time: 0..limit = 0
    action go(d: Dir):
        choose way in [prev(d), d, next(d)]
        x = max(0, min(n - 1, x + int(way == east) - int(way == west)))
        y = max(0, min(n - 1, y + int(way == south) - int(way == north)))
        time += 1
        reward -1
        if x + y == 2 * n - 2 or time == limit: stop
    sensor across = x
    sensor down = y
    sensor clock = time
    goal x + y == 2 * n - 2
