# A permutation puzzle: a ring of n tokens, four of which sit on a turntable. Diversity n.

world TopSpin(n = 20):
    type Slot = mod n
    state token: Slot[Slot] = [i for i in Slot]
    action slide: token = [token[i + 1] for i in Slot]
    action spin: permute token by (0, 3), (1, 2)
    sensor window = token[n // 2]
