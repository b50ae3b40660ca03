# Slices and weights: 2048. Tiles slide, equal neighbours merge once, and a new tile appears.

world Game2048(n = 4, target = 2048):
    type Cell = grid(n, n)
    state power: (0..n * n + 1)[Cell] = 0  # a tile shows 2 ** power; 0 is an empty cell
    def spawn:
        choose c in Cell if power[c] == 0
        choose p in [1, 2] by [9, 1]
        power[c] = p
    start:
        for _ in 1..2: spawn
    def stuck = 0 not in power and not any(power[c] == power[c + d] for c in Cell for d in Dir)

    action slide(d: Dir):
        let before = power
        for edge in [c for c in Cell if c + d == none]:
            let line = [edge - i * d for i in 0..n - 1]
            let tiles = [power[c] + 0 for c in line if power[c] != 0]
            for c in line:
                let merged = int(len(tiles) > 1 and tiles[0] == tiles[1])
                power[c] = sum(tiles[:1]) + merged
                if merged == 1: reward 2 ** power[c]
                tiles = tiles[1 + merged:]
        if power != before: spawn
        if stuck: stop
    sensor view = power
    goal 2 ** max(power) >= target
