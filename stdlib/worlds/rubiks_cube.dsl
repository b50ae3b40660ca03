# Rubik's Cube as in the 1987 paper: over 10^19 states, three tiles in view, diversity 54.

world RubiksCube:
    type Colour = white | yellow | green | blue | orange | red
    type Spot = grid(3, 3)
    type Face = Colour[Spot]

    # The faces lie as in the usual net: up over front over down; left, front, right, back.
    state up: Face = white
    state down: Face = yellow
    state front: Face = green
    state back: Face = blue
    state left: Face = orange
    state right: Face = red

    def clockwise(face: Face) -> Face = [face[2 - s.col, s.row] for s in Spot]
    def halfway(face: Face) -> Face = clockwise(clockwise(face))
    def anticlockwise(face: Face) -> Face = clockwise(halfway(face))

    # Turn the front face.
    action twist:
        front = clockwise(front)
        for i in 0..2:
            swap up[2, i], left[2 - i, 2]
            swap left[2 - i, 2], down[0, 2 - i]
            swap down[0, 2 - i], right[i, 0]

    # Turn the whole cube, so that the front goes up.
    action x:
        let top = up
        up = front
        front = down
        down = halfway(back)
        back = halfway(top)
        right = clockwise(right)
        left = anticlockwise(left)

    # Turn the whole cube, so that the front goes left.
    action y:
        swap front, right
        swap right, back
        swap back, left
        up = clockwise(up)
        down = anticlockwise(down)

    sensor corner = front[0, 0]
    sensor edge = front[0, 1]
    sensor centre = front[1, 1]
