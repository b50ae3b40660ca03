# A ring of bits, of which one is in view: 2^n states, but diversity only 2n.

world Register(bits = 8):
    type Place = mod bits
    state bit: bool[Place] = random
    action left: bit = [bit[i + 1] for i in Place]
    action right: bit = [bit[i - 1] for i in Place]
    action flip: bit[0] = not bit[0]
    sensor first = bit[0]
