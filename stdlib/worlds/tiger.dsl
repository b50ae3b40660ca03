# A noisy sensor: the tiger problem of Kaelbling, Littman and Cassandra (1998). Listen, then
# open the other door.

world Tiger(accuracy = 0.85):
    type Side = left | right
    state tiger: Side = random
    state heard: Side? = none
    action listen:
        reward -1
        if chance(accuracy): heard = tiger
        else: heard = next(tiger)
    action open(side: Side):
        reward -100 if side == tiger else 10
        tiger = random
        heard = none
    sensor growl = heard
