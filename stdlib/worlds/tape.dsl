# A row of cells under a head, which stops at each end.

world Tape(cells = 6):
    type Place = 0..cells - 1
    type Symbol = a | b | c | d
    state tape: Symbol[Place] = random
    state head: Place = 0
    action left when head > 0: head -= 1
    action right when head < cells - 1: head += 1
    action write(s: Symbol): tape[head] = s
    sensor cell = tape[head]
