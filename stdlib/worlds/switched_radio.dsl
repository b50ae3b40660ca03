# An open problem of the 1987 paper: every action depends on one global switch.

world SwitchedRadio:
    type Station = rock | classical | news
    type Button = x | y
    state on: bool = true
    state tuned: Station = random
    state preset: Station[Button] = random
    action power: on = not on
    action left when on: tuned = prev(tuned)
    action right when on: tuned = next(tuned)
    action recall(b: Button) when on: tuned = preset[b]
    action store(b: Button) when on: preset[b] = tuned
    sensor music = tuned if on else none
