# Hidden memory: the presets of the 1987 paper's radio are heard only when recalled.
# It has 27 states and diversity 9.

world CarRadio:
    type Station = rock | classical | news
    type Button = x | y
    state tuned: Station = random
    state preset: Station[Button] = random
    action left: tuned = prev(tuned)
    action right: tuned = next(tuned)
    action recall(b: Button): tuned = preset[b]
    action store(b: Button): preset[b] = tuned
    sensor music = tuned
