# The 2010 operators with what they lack: single cells, directions, lines, borders, holes, symmetry
# and comparisons of numbers. More can be said with these, and each search has more to try.

from std.arithmetic import Comparisons
from std.operators import Induce2010

def rows_of(m: Mask) -> Mask = flood(m, east) | flood(m, west)
def columns_of(m: Mask) -> Mask = flood(m, north) | flood(m, south)

# The cells along the four edges of the grid that `m` lies on.
def rim(m: Mask) -> Mask:
    let whole = m | ~m
    return ~(shift(whole, north) & shift(whole, east) & shift(whole, south) & shift(whole, west))

# The cells of `m` that follow another, along a direction or along the diagonal to its right.
def following(m: Mask, d: Dir, slanted: bool) -> Mask:
    return m & (shift(shift(m, d), next(d)) if slanted else shift(m, d))

def has_line(m: Mask, length: int, d: Dir, slanted: bool) -> bool:
    let two = following(m, d, slanted)
    let three = following(two, d, slanted)
    let four = following(three, d, slanted)
    return any(three if length == 3 else four if length == 4 else following(four, d, slanted))

operators Spatial extends Induce2010, Comparisons:
    # One cell, as the task of the paper's Figure 3 needs.
    op At{c: Cell}(m: Mask) -> bool = c in m

    # Sets.
    op Complement(m: Mask) -> Mask = ~m
    op Without(a: Mask, b: Mask) -> Mask = a & ~b
    op Subset(a: Mask, b: Mask) -> bool = not any(a & ~b)

    # Directions: one step, or every cell that lies further on.
    op Shift{d: Dir}(m: Mask) -> Mask = shift(m, d)
    op Beyond{d: Dir}(m: Mask) -> Mask = shift(flood(m, d), d)

    # Lines: the rows and columns that a mask meets, and those that it fills.
    op RowsOf(m: Mask) -> Mask = rows_of(m)
    op ColumnsOf(m: Mask) -> Mask = columns_of(m)
    op FullRows(m: Mask) -> Mask = ~rows_of(~m)
    op FullColumns(m: Mask) -> Mask = ~columns_of(~m)
    # So many cells in an unbroken row, column or diagonal.
    op InLine{length: 3..5}(m: Mask) -> bool = (
        has_line(m, length, east, false) or has_line(m, length, south, false)
        or has_line(m, length, east, true) or has_line(m, length, south, true)
    )

    # Borders: the cells of a mask at the edge of the grid, and at the edge of the mask itself.
    op OnBorder(m: Mask) -> Mask = m & rim(m)
    op Outline(m: Mask) -> Mask = m & (rim(m) | dilate(~m, 4))
    op BoundingBox(m: Mask) -> Mask:
        let across = flood(columns_of(m), east) & flood(columns_of(m), west)
        return across & flood(rows_of(m), north) & flood(rows_of(m), south)

    # Paths: what a mask cuts off from the border, and what can be walked to through another mask.
    op Holes(m: Mask) -> Mask = ~m & ~spread(rim(m), ~m, 4)
    op Reach(start: Mask, through: Mask) -> Mask = spread(start, start | through, 4)

    # Symmetry. A mask is symmetric where Compare finds it equal to its image.
    op FlipLeftRight(m: Mask) -> Mask = mirror(m, east)
    op FlipUpDown(m: Mask) -> Mask = mirror(m, north)
    op HalfTurn(m: Mask) -> Mask = mirror(mirror(m, east), north)
