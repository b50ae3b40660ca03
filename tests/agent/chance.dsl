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

# A long way to the larger of two prizes, on which some steps slip back.
world Corridor(n = 2000, slip = 0.0):
    state at: 0..n = n // 2
    action step(onward: bool):
        at += 1 if onward != chance(slip) else -1
        reward -1
        if at == 0 or at == n:
            reward n // 4 if at == n else 0
            stop
    sensor place = at
    goal at == n

# Two queues, of which one is served at a time.
world Queues(n = 30):
    state waiting: (0..n)[0..1] = 0
    action serve(i: 0..1):
        if waiting[i] > 0 and chance(0.7): waiting[i] -= 1
        choose arrives in 0..2 by [1, 1, 1]
        if arrives < 2: waiting[arrives] = min(n, waiting[arrives] + 1)
        reward -waiting[0] - 2 * waiting[1]
    sensor lengths = waiting

# A walk over a plain with nothing to steer by but a choice of axis.
world Drift(n = 30):
    type Cell = grid(n, n)
    state at: Cell = (n // 2, n // 3)
    action wander(d: Dir):
        choose way in [d, next(next(d)), next(d), prev(d)] by [3, 3, 1, 1]
        if at + way == none: stop
        else: at += way
    sensor place = at
    goal at.row == 0 and at.col > n // 2

# With no doubling or splitting. The dealer's cards can fall in some 50,000 ways.
world Blackjack:
    type Hand = record(total: 0..31, ace: bool)
    state player: Hand = Hand(0, false)
    state dealer: Hand = Hand(0, false)
    def value(h: Hand) = h.total + 10 if h.ace and h.total <= 11 else h.total
    def deal(to_player: bool):
        choose card in 1..10 by 4 if card == 10 else 1
        if to_player: player = Hand(player.total + card, player.ace or card == 1)
        else: dealer = Hand(dealer.total + card, dealer.ace or card == 1)
    start:
        for to_player in [true, true, false]: deal(to_player)
    action hit:
        deal(true)
        if value(player) > 21:
            reward -1
            stop
    action stick:
        for _ in 1..12:
            if value(dealer) < 17: deal(false)
        if value(dealer) > 21 or value(player) > value(dealer): reward 1
        elif value(player) < value(dealer): reward -1
        stop
    sensor hand = player
    sensor showing = dealer

# A long run of heads improves the odds, and it costs nothing to wait for one.
world Streak(n = 60):
    state run: 0..n = 0
    state won: bool = false
    action settle:
        won = chance(0.9 if run == n else 0.5)
        reward int(won)
        stop
    action toss when run < n: run = run + 1 if chance(0.5) else 0
    sensor s = run
    goal won
