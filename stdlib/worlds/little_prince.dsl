# The smallest world of the 1987 paper: 8 states, 4 that can be told apart, diversity 4.
# The planet is four steps around, with a volcano on one side and a rose on the other.

world LittlePrince:
    state place: mod 4 = 0
    state clockwise: bool = true
    def stride = 1 if clockwise else -1
    action forward: place += stride
    action backward: place -= stride
    action turn: clockwise = not clockwise
    sensor volcano = place == 1
    sensor rose = place == 3
