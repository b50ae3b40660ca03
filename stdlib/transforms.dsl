# Operators for labels that are masks or whole grids. A concept starts from some map, and `Paint`
# copies another over it wherever a mask says.

from std.spatial import columns_of, rim, rows_of

def whole(m: Mask) -> Mask = m | ~m
def everywhere(p: Map) -> Mask = whole(cells(p, "0"))
def filled(p: Map, s: Symbol) -> Map = paint(p, everywhere(p), s)

# Symbols. The ground is "0" or ".", where that covers a quarter of the grid, or else the commonest.

def amounts(p: Map, m: Mask) -> list[int] = [count(cells(p, s) & m) for s in symbols(p)]
def commonest(p: Map, m: Mask) -> Symbol = symbols(p)[position(amounts(p, m), max(amounts(p, m)))]
def rarest(p: Map, m: Mask) -> Symbol:
    let ns = amounts(p, m)
    return symbols(p)[position(ns, min([n for n in ns if n > 0], default = 0))]
def ground(p: Map) -> Symbol:
    if 4 * count(cells(p, "0")) >= p.rows * p.cols: return "0"
    if 4 * count(cells(p, ".")) >= p.rows * p.cols: return "."
    return commonest(p, everywhere(p))
def figure(p: Map) -> Mask = ~cells(p, ground(p))
def inks(p: Map) -> list[Symbol] = [s for s in symbols(p) if s != ground(p)]
def layers(p: Map) -> list[Mask] = [cells(p, s) for s in inks(p)]
def alike(p: Map, q: Map) -> Mask = union(cells(p, s) & cells(q, s) for s in symbols(p))

# Steps and rays. A slanted step goes along a direction and then to its right.

type Course = straight | slanted

def slant(m: Mask, d: Dir) -> Mask = shift(shift(m, d), next(d))
def slant2(m: Mask, d: Dir) -> Mask = slant(slant(m, d), d)
def slant4(m: Mask, d: Dir) -> Mask = slant2(slant2(m, d), d)
def beyond(m: Mask, d: Dir) -> Mask = shift(flood(m, d), d)
# Up to 32 steps, by doubling.
def ray(m: Mask, d: Dir) -> Mask:
    let two = slant(m | slant(m, d), d)
    let four = two | slant2(two, d)
    let eight = four | slant4(four, d)
    let sixteen = eight | slant4(slant4(eight, d), d)
    return sixteen | slant4(slant4(slant4(slant4(sixteen, d), d), d), d)
def diagonals(m: Mask) -> Mask = m | ray(m, north) | ray(m, east) | ray(m, south) | ray(m, west)
def aslant(m: Mask) -> Mask = (ray(m, north) & ray(m, south)) | (ray(m, east) & ray(m, west))
def plus(m: Mask) -> Mask = rows_of(m) | columns_of(m)
def across(m: Mask) -> Mask = flood(m, east) & flood(m, west)
def down(m: Mask) -> Mask = flood(m, north) & flood(m, south)
def towards(m: Mask, aim: Mask) -> Mask = (
    (flood(m, east) & flood(aim, west)) | (flood(m, west) & flood(aim, east))
    | (flood(m, south) & flood(aim, north)) | (flood(m, north) & flood(aim, south))
)
def box(m: Mask) -> Mask = across(columns_of(m)) & down(rows_of(m))
def inside(m: Mask) -> Mask = m & ~rim(m) & ~dilate(~m, 8)
def holes(m: Mask) -> Mask = ~m & ~spread(rim(m), ~m, 4)
def squares(m: Mask) -> Mask:
    let corners = m & shift(m, north) & shift(m, west) & slant(m, west)
    return corners | shift(corners, south) | shift(corners, east) | slant(corners, east)

# The cells that have so many of their eight neighbours in the mask, by adding bit by bit.
def carry(a: Mask, b: Mask, c: Mask) -> Mask = (a & b) | (c & (a ^ b))
def neighboured(m: Mask, k: int) -> Mask:
    let left = shift(m, east)
    let right = shift(m, west)
    let odd = left ^ m ^ right
    let many = carry(left, m, right)
    let ones = shift(odd, north) ^ shift(odd, south) ^ left ^ right
    let carried = carry(shift(odd, north), shift(odd, south), left ^ right)
    let pairs = shift(many, north) ^ shift(many, south) ^ (left & right)
    let doubled = carry(shift(many, north), shift(many, south), left & right)
    let twos = pairs ^ carried
    let fours = doubled ^ (pairs & carried)
    let eights = doubled & pairs & carried
    return (
        (ones if k % 2 == 1 else ~ones) & (twos if k // 2 % 2 == 1 else ~twos)
        & (fours if k // 4 == 1 else ~fours) & (eights if k == 8 else ~eights)
    )

# Objects.

def sizes(ms: list[Mask]) -> list[int] = [count(m) for m in ms]
def largest(ms: list[Mask], ns: list[int]) -> Mask:
    return union(m for m, n in zip(ms, ns) if n == max(ns, default = 0))
def smallest(ms: list[Mask], ns: list[int]) -> Mask:
    return union(m for m, n in zip(ms, ns) if n == min(ns, default = 0))
# The cells whose neighbour that way holds the same symbol.
def runs(p: Map, d: Dir) -> Mask = union(cells(p, s) & shift(cells(p, s), d) for s in symbols(p))
def specks(p: Map) -> Mask = ~(runs(p, north) | runs(p, east) | runs(p, south) | runs(p, west))
def full_lines(m: Mask) -> Mask = ~rows_of(~m) | ~columns_of(~m)
# The lines of one symbol that rule a grid into panels.
def rules(p: Map) -> Mask:
    let ms = [cells(p, s) for s in symbols(p)]
    return largest([full_lines(m) for m in ms], [100 * count(full_lines(m)) // count(m) for m in ms])

# Rows and columns, by their numbers.

def row_list(p: Map) -> list[int] = [r for r in 0..p.rows - 1]
def column_list(p: Map) -> list[int] = [c for c in 0..p.cols - 1]
def rows_met(m: Mask) -> list[int] = [c.row for c in rows_of(m) & ~shift(whole(m), east)]
def columns_met(m: Mask) -> list[int] = [c.col for c in columns_of(m) & ~shift(whole(m), south)]
def picked(p: Map, m: Mask) -> Map = select(p, rows_met(m), columns_met(m))
def backwards(n: int) -> list[int] = [n - i for i in 1..n]
def unfolded(n: int, before: bool) -> list[int]:
    return backwards(n) + [i for i in 0..n - 1] if before else [i for i in 0..n - 1] + backwards(n)
def tiled(p: Map, rows: int, cols: int) -> Map:
    return select(p, 0..rows * p.rows - 1, 0..cols * p.cols - 1)
def scaled(p: Map, rows: int, cols: int) -> Map:
    return select(
        p, [r // rows for r in 0..rows * p.rows - 1], [c // cols for c in 0..cols * p.cols - 1]
    )
def slid(p: Map, rows: int, cols: int) -> Map:
    return select(p, [r - rows for r in row_list(p)], [c - cols for c in column_list(p)])
def band(m: Mask, low: int, high: int) -> Mask:
    return rows_of(union(mask(c) for c in ~shift(whole(m), east) if low <= c.row and c.row <= high))
def stripe(m: Mask, low: int, high: int) -> Mask:
    return columns_of(union(mask(c) for c in ~shift(whole(m), south) if low <= c.col and c.col <= high))
# Twice the middle of some lines.
def span(lines: list[int]) -> int = min(lines, default = 0) + max(lines, default = 0)
def centre(m: Mask) -> Mask:
    let r = span(rows_met(m))
    let c = span(columns_met(m))
    return band(m, r // 2, (r + 1) // 2) & stripe(m, c // 2, (c + 1) // 2) & box(m)

# One of `parts` equal parts of `n` lines. Lines left over are taken to lie between the parts.
def part(n: int, parts: int, which: int) -> list[int]:
    let gap = int(n % parts != 0)
    let length = (n + gap) // parts - gap
    return [which * (length + gap) + i for i in 0..length - 1]
def piece(p: Map, parts: int, which: int) -> Map:
    if p.rows > p.cols: return select(p, part(p.rows, parts, which), column_list(p))
    return select(p, row_list(p), part(p.cols, parts, which))

# A pattern that repeats. Its period is the least step at which no two known cells differ.
def onward(n: int, step: int) -> list[int]:
    return [i + step if i + step in 0..n - 1 else i for i in 0..n - 1]
def ahead(p: Map, rows: int, cols: int) -> Map = select(p, onward(p.rows, rows), onward(p.cols, cols))
def agrees(p: Map, q: Map, gap: Symbol) -> bool = all(alike(p, q) | cells(p, gap) | cells(q, gap))
def both_ways(p: Map, gap: Symbol, rows: int, cols: int) -> Map:
    let q = paint(p, cells(p, gap), ahead(p, rows, cols))
    return paint(q, cells(q, gap), ahead(p, -rows, -cols))
def along(p: Map, gap: Symbol, rows: int, cols: int) -> Map:
    let near = both_ways(p, gap, rows, cols)
    return both_ways(near, gap, 3 * rows, 3 * cols)
def repeated(p: Map, gap: Symbol) -> Map:
    let most = min(max(p.rows, p.cols) * 2 // 3, 12)
    let r = min([k for k in 2..most if agrees(p, ahead(p, k, 0), gap)], default = p.rows)
    let c = min([k for k in 2..most if agrees(p, ahead(p, 0, k), gap)], default = p.cols)
    return along(along(p, gap, r, 0), gap, 0, c)
# The figure's rows, carried on up and down.
def continued(p: Map) -> Map:
    let rs = rows_met(box(figure(p)))
    let q = select(p, rs, column_list(p))
    let k = min([k for k in 1..min(q.rows - 1, 9) if q == ahead(q, k, 0)], default = q.rows)
    return select(p, [rs[0] + (r - rs[0]) % k for r in row_list(p)], column_list(p))

# A pattern with symmetries, whose axes may lie off its middle. An axis is held as twice its place.
def folded(n: int, axis: int) -> list[int]:
    return [axis - i if axis - i in 0..n - 1 else i for i in 0..n - 1]
def axis(p: Map) -> int:
    let near = span(rows_met(figure(p)))
    let axes = [near + k for k in [0, 1, -1, 2, -2, 3, -3, 4, -4]]
    let fits = [
        count(alike(p, select(p, [a - r for r in row_list(p)], column_list(p))) & figure(p)) for a in axes
    ]
    return axes[position(fits, max(fits))]
def if_agrees(p: Map, q: Map, gap: Symbol) -> Map:
    return paint(p, cells(p, gap) if agrees(p, q, gap) else ~everywhere(p), q)
def mended(p: Map, gap: Symbol, r: int, c: int) -> Map:
    let offset = (r - c) // 2
    let a = if_agrees(p, select(p, folded(p.rows, r), column_list(p)), gap)
    let b = if_agrees(a, select(a, row_list(p), folded(p.cols, c)), gap)
    let e = if_agrees(b, select(b, folded(p.rows, r), folded(p.cols, c)), gap)
    let f = select(transpose(e), [i - offset for i in row_list(p)], [i + offset for i in column_list(p)])
    return if_agrees(e, f, gap)
# The symbol that breaks the symmetry most, for its amount.
def blot(p: Map, r: int, c: int) -> Symbol:
    let down = ~alike(p, select(p, folded(p.rows, r), column_list(p)))
    let right = ~alike(p, select(p, row_list(p), folded(p.cols, c)))
    let ns = [
        let m = cells(p, s) in 100 * (count(m & down) + count(m & right)) // (count(m) + 2)
        for s in symbols(p)
    ]
    return symbols(p)[position(ns, max(ns))]

operators Transforms:
    op Paint(p: Map, m: Mask, source: Map) -> Map = paint(p, m, source)
    op Fill{e: Symbol}(p: Map) -> Map = filled(p, e)

    # From a map to a mask.
    op Change{e: Symbol}(p: Map) -> Mask = cells(p, e)
    op Figure(p: Map) -> Mask = figure(p)
    op Ground(p: Map) -> Mask = ~figure(p)
    op Commonest(p: Map) -> Mask = cells(p, commonest(p, figure(p)))
    op Rarest(p: Map) -> Mask = cells(p, rarest(p, everywhere(p)))
    # The cells with no neighbour of their symbol.
    op Specks(p: Map) -> Mask = specks(p)
    op Rules(p: Map) -> Mask = rules(p)
    # The largest object of one symbol.
    op Patch(p: Map) -> Mask:
        let ms = [let os = components(m, 4) in largest(os, sizes(os)) for m in layers(p)]
        return largest(ms, sizes(ms))
    # A half of the grid.
    op Side{d: Dir}(p: Map) -> Mask:
        let m = everywhere(p)
        let upper = band(m, 0, p.rows // 2 - 1)
        let left = stripe(m, 0, p.cols // 2 - 1)
        return upper if d == north else left if d == west else mirror(upper if d == south else left, d)
    op Border(p: Map) -> Mask = rim(everywhere(p))

    # Sets.
    op Both(a: Mask, b: Mask) -> Mask = a & b
    op Either(a: Mask, b: Mask) -> Mask = a | b
    op Without(a: Mask, b: Mask) -> Mask = a & ~b
    op Differ(a: Mask, b: Mask) -> Mask = a ^ b
    op Complement(m: Mask) -> Mask = ~m

    # Objects: the connected parts of a mask.
    op Largest(m: Mask) -> Mask = let ms = components(m, 4) in largest(ms, sizes(ms))
    op Smallest(m: Mask) -> Mask = let ms = components(m, 4) in smallest(ms, sizes(ms))
    op Boxes(m: Mask) -> Mask = union(box(o) for o in components(m, 8))
    op Touching(m: Mask, other: Mask) -> Mask = spread(dilate(other, 4), m, 4)
    op Richest(m: Mask, other: Mask) -> Mask:
        let ms = components(m, 4)
        return largest(ms, [count(box(o) & other) for o in ms])
    op Hollow(m: Mask) -> Mask = spread(dilate(holes(m), 4), m, 8)
    op Oblong(m: Mask) -> Mask = union(o for o in components(m, 4) if o == box(o))
    op Centre(m: Mask) -> Mask = centre(m)
    op Holes(m: Mask) -> Mask = holes(m)
    op Box(m: Mask) -> Mask = box(m)
    op Inside(m: Mask) -> Mask = inside(m)
    op Solid(m: Mask) -> Mask = squares(m)

    # Neighbours.
    op Grow4(m: Mask) -> Mask = dilate(m, 4)
    op Grow8(m: Mask) -> Mask = dilate(m, 8)
    op Corners(m: Mask) -> Mask = slant(m, north) | slant(m, east) | slant(m, south) | slant(m, west)
    op Neighbours{k: 0..8}(m: Mask) -> Mask = neighboured(m, k)
    op Shift{d: Dir}(m: Mask) -> Mask = shift(m, d)
    op Slant{d: Dir}(m: Mask) -> Mask = slant(m, d)

    # Lines.
    op Beyond{d: Dir}(m: Mask) -> Mask = beyond(m, d)
    op Ray{d: Dir}(m: Mask) -> Mask = ray(m, d)
    op RowsOf(m: Mask) -> Mask = rows_of(m)
    op ColumnsOf(m: Mask) -> Mask = columns_of(m)
    op Plus(m: Mask) -> Mask = plus(m)
    op Between(m: Mask) -> Mask = across(m) | down(m)

    # Changes of shape.
    op Crop(p: Map, m: Mask) -> Map = picked(p, box(m))
    op Trim(p: Map) -> Map = picked(p, box(figure(p)))
    # A cell for each panel between the rules.
    op Panels(p: Map) -> Map:
        let m = ~rules(p)
        return picked(p, m & ~shift(m, east) & ~shift(m, south))
    # The figure's symbols in a column, commonest first.
    op Ranking(p: Map) -> Map:
        let ns = [-count(m) for m in layers(p)]
        let q = select(p, 0..len(ns) - 1, [0])
        let order = ranking(ns)
        return paint(q, [band(everywhere(q), i, i) for i, _ in enumerate(order)], [inks(p)[i] for i in order])
    op Squeeze(p: Map) -> Map = select(p, rows_met(~runs(p, south)), columns_met(~runs(p, east)))
    op Half{k: 0..1}(p: Map) -> Map = piece(p, 2, k)
    op Third{k: 0..2}(p: Map) -> Map = piece(p, 3, k)
    op Quarter{k: 0..3}(p: Map) -> Map:
        if 2 * max(p.rows, p.cols) > 5 * min(p.rows, p.cols): return piece(p, 4, k)
        return select(p, part(p.rows, 2, k // 2), part(p.cols, 2, k % 2))
    op Corner{k: 1..3}(p: Map) -> Map = select(p, 0..k - 1, 0..k - 1)
    op Scale{k: 2..4}(p: Map) -> Map = scaled(p, k, k)
    # A copy of the grid for each cell of its figure.
    op Nest(p: Map) -> Map:
        return paint(tiled(p, p.rows, p.cols), ~figure(scaled(p, p.rows, p.cols)), ground(p))
    op Magnify(p: Map) -> Map = scaled(p, len(inks(p)), len(inks(p)))
    op Tile{rows: 1..3, cols: 1..3}(p: Map) -> Map = tiled(p, rows, cols)
    # With its mirror image on that side.
    op Unfold{d: Dir}(p: Map) -> Map:
        let rows = unfolded(p.rows, d == north) if d == north or d == south else row_list(p)
        return select(p, rows, unfolded(p.cols, d == west) if d == west or d == east else column_list(p))

    # Mirrors and moves.
    op FlipLeftRight(p: Map) -> Map = select(p, row_list(p), backwards(p.cols))
    op FlipUpDown(p: Map) -> Map = select(p, backwards(p.rows), column_list(p))
    op Transpose(p: Map) -> Map = transpose(p)
    # So many quarter turns to the right.
    op Turn{k: 1..3}(p: Map) -> Map:
        let q = p if k == 2 else transpose(p)
        let rows = row_list(q) if k == 1 else backwards(q.rows)
        return select(q, rows, column_list(q) if k == 3 else backwards(q.cols))
    op Slide{d: Dir}(p: Map) -> Map:
        return slid(p, int(d == south) - int(d == north), int(d == east) - int(d == west))

    # Sources of colour.
    op Tint(p: Map, m: Mask) -> Map = filled(p, commonest(p, m))
    op Spill(p: Map, m: Mask) -> Map:
        return paint(p, [spread(dilate(o & ~m, 8), m, 4) for o in layers(p)], inks(p))
    op Repeat(p: Map) -> Map = repeated(p, "0" if any(cells(p, "0")) else ground(p))
    # The figure's pattern, carried on down (0) or across (1).
    op Continue{k: 0..1}(p: Map) -> Map = continued(p) if k == 0 else transpose(continued(transpose(p)))
    # A symmetric pattern without its blot; and what the blot hid.
    op Restore(p: Map) -> Map = let r = axis(p), c = axis(transpose(p)) in mended(p, blot(p, r, c), r, c)
    op Hidden(p: Map) -> Map:
        let r = axis(p)
        let c = axis(transpose(p))
        return picked(mended(p, blot(p, r, c), r, c), box(cells(p, blot(p, r, c))))
    # Each symbol runs in a straight line to the mask.
    op Aim(p: Map, m: Mask) -> Map:
        return paint(p, [towards(o & ~m, m) & ~m for o in layers(p)], inks(p))
    op Smear{d: Dir}(p: Map) -> Map = paint(p, [flood(m, d) for m in layers(p)], inks(p))
    op Swell(p: Map) -> Map = paint(p, [dilate(m, 8) for m in layers(p)], inks(p))
    # Lines between the cells of each symbol; and lines through them.
    op Join{c: Course}(p: Map) -> Map:
        let ms = [across(m) | down(m) if c == straight else aslant(m) for m in layers(p)]
        return paint(p, ms, inks(p))
    op Beams{c: Course}(p: Map) -> Map:
        return paint(p, [plus(m) if c == straight else diagonals(m) for m in layers(p)], inks(p))
    op Blocks(p: Map) -> Map = paint(p, [box(m) for m in layers(p)], inks(p))
