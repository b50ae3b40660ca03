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
def across(m: Mask) -> Mask = flood(m, east) & flood(m, west)
def down(m: Mask) -> Mask = flood(m, north) & flood(m, south)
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

# Rows and columns, by their numbers.

def row_list(p: Map) -> list[int] = [r for r in 0..p.rows - 1]
def column_list(p: Map) -> list[int] = [c for c in 0..p.cols - 1]
def rows_met(m: Mask) -> list[int] = [c.row for c in rows_of(m) & ~shift(whole(m), east)]
def columns_met(m: Mask) -> list[int] = [c.col for c in columns_of(m) & ~shift(whole(m), south)]
def picked(p: Map, m: Mask) -> Map = select(p, rows_met(m), columns_met(m))
def backwards(n: int) -> list[int] = [n - i for i in 1..n]
def there_and_back(n: int) -> list[int] = [min(i, 2 * n - 1 - i) for i in 0..2 * n - 1]
def tiled(p: Map, rows: int, cols: int) -> Map:
    return select(p, 0..rows * p.rows - 1, 0..cols * p.cols - 1)
def scaled(p: Map, rows: int, cols: int) -> Map:
    return select(
        p, [r // rows for r in 0..rows * p.rows - 1], [c // cols for c in 0..cols * p.cols - 1]
    )
def slid(p: Map, rows: int, cols: int) -> Map:
    return select(p, [r - rows for r in row_list(p)], [c - cols for c in column_list(p)])
def upside_down(p: Map) -> Map = select(p, backwards(p.rows), column_list(p))
def reflected(p: Map) -> Map = select(p, row_list(p), backwards(p.cols))
# The cells that differ from the one before them.
def changes(p: Map, d: Dir) -> Mask:
    return ~union(cells(p, s) & shift(cells(p, s), d) for s in symbols(p))

# One of `parts` equal parts of `n` lines. Lines left over are taken to lie between the parts.
def part(n: int, parts: int, which: int) -> list[int]:
    let gap = int(n % parts != 0)
    let length = (n + gap) // parts - gap
    return [which * (length + gap) + i for i in 0..length - 1]
def piece(p: Map, parts: int, which: int) -> Map:
    if p.rows > p.cols: return select(p, part(p.rows, parts, which), column_list(p))
    return select(p, row_list(p), part(p.cols, parts, which))


# A pattern that repeats, with its gaps filled. Its period is the least step at which no two cells
# outside the gaps differ.
def onward(lines: list[int], step: int) -> list[int]:
    return [i + step if i + step < len(lines) else i for i in lines]
def agrees(p: Map, q: Map, gap: Symbol) -> bool = all(alike(p, q) | cells(p, gap) | cells(q, gap))
def phase(n: int, period: int, turn: int) -> list[int]:
    return [i % period + turn * period if i % period + turn * period < n else i for i in 0..n - 1]
def patched(p: Map, gap: Symbol, rows: int, cols: int, down: int, right: int) -> Map:
    return paint(p, cells(p, gap), select(p, phase(p.rows, rows, down), phase(p.cols, cols, right)))
def repeated(p: Map, gap: Symbol) -> Map:
    let rs = row_list(p)
    let cs = column_list(p)
    let most = min(max(p.rows, p.cols) * 2 // 3, 12)
    let r = min([k for k in 2..most if agrees(p, select(p, onward(rs, k), cs), gap)], default = p.rows)
    let c = min([k for k in 2..most if agrees(p, select(p, rs, onward(cs, k)), gap)], default = p.cols)
    let near = patched(patched(patched(p, gap, r, c, 1, 1), gap, r, c, 0, 1), gap, r, c, 1, 0)
    return patched(patched(near, gap, r, c, 2, 2), gap, r, c, 0, 0)

operators Transforms:
    op Paint(p: Map, m: Mask, source: Map) -> Map = paint(p, m, source)
    op Fill{e: Symbol}(p: Map) -> Map = filled(p, e)

    # From a map to a mask.
    op Change{e: Symbol}(p: Map) -> Mask = cells(p, e)
    op Figure(p: Map) -> Mask = figure(p)
    op Ground(p: Map) -> Mask = ~figure(p)
    op Commonest(p: Map) -> Mask = cells(p, commonest(p, figure(p)))
    op Rarest(p: Map) -> Mask = cells(p, rarest(p, everywhere(p)))
    op Border(p: Map) -> Mask = rim(everywhere(p))
    op EvenColumns(p: Map) -> Mask:
        return columns_of(union(mask(c) for c in rim(everywhere(p)) if c.col % 2 == 0))

    # Sets.
    op Both(a: Mask, b: Mask) -> Mask = a & b
    op Either(a: Mask, b: Mask) -> Mask = a | b
    op Without(a: Mask, b: Mask) -> Mask = a & ~b
    op Differ(a: Mask, b: Mask) -> Mask = a ^ b
    op Complement(m: Mask) -> Mask = ~m

    # Objects: the connected parts of a mask.
    op Largest(m: Mask) -> Mask = let ms = components(m, 4) in largest(ms, sizes(ms))
    op Smallest(m: Mask) -> Mask = let ms = components(m, 4) in smallest(ms, sizes(ms))
    op OfSize{k: 1..6}(m: Mask) -> Mask = union(o for o in components(m, 4) if count(o) == k)
    op Boxes(m: Mask) -> Mask = union(box(o) for o in components(m, 8))
    op Touching(m: Mask, other: Mask) -> Mask = spread(dilate(other, 4), m, 4)
    op Richest(m: Mask, other: Mask) -> Mask:
        let ms = components(m, 8)
        return largest(ms, [count(box(o) & other) for o in ms])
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
    op Lines(m: Mask) -> Mask = ~rows_of(~m) | ~columns_of(~m)
    op Between(m: Mask) -> Mask = across(m) | down(m)
    op Mirror{d: 0..1}(m: Mask) -> Mask = mirror(m, east) if d == 0 else mirror(m, north)

    # Changes of shape.
    op Crop(p: Map, m: Mask) -> Map = picked(p, box(m))
    op Trim(p: Map) -> Map = picked(p, box(figure(p)))
    op Pick(p: Map, m: Mask) -> Map = picked(p, m)
    op Squeeze(p: Map) -> Map = select(p, rows_met(changes(p, south)), columns_met(changes(p, east)))
    op Half{k: 0..1}(p: Map) -> Map = piece(p, 2, k)
    op Third{k: 0..2}(p: Map) -> Map = piece(p, 3, k)
    op Quarter{k: 0..3}(p: Map) -> Map = select(p, part(p.rows, 2, k // 2), part(p.cols, 2, k % 2))
    op Corner{k: 1..3}(p: Map) -> Map = select(p, 0..k - 1, 0..k - 1)
    op Scale{k: 2..3}(p: Map) -> Map = scaled(p, k, k)
    op Magnify(p: Map) -> Map = scaled(p, len(inks(p)), len(inks(p)))
    op Shrink{k: 2..3}(p: Map) -> Map:
        return select(p, [r for r in row_list(p) if r % k == k // 2], [c for c in column_list(p) if c % k == k // 2])
    op Tile{rows: 1..3, cols: 1..3}(p: Map) -> Map = tiled(p, rows, cols)
    op UnfoldAcross(p: Map) -> Map = select(p, row_list(p), there_and_back(p.cols))
    op UnfoldDown(p: Map) -> Map = select(p, there_and_back(p.rows), column_list(p))

    # Mirrors and moves.
    op FlipLeftRight(p: Map) -> Map = reflected(p)
    op FlipUpDown(p: Map) -> Map = upside_down(p)
    op Transpose(p: Map) -> Map = transpose(p)
    op HalfTurn(p: Map) -> Map = select(p, backwards(p.rows), backwards(p.cols))
    op TurnLeft(p: Map) -> Map = upside_down(transpose(p))
    op TurnRight(p: Map) -> Map = reflected(transpose(p))
    op Slide{d: Dir}(p: Map) -> Map:
        return slid(p, int(d == south) - int(d == north), int(d == east) - int(d == west))

    # Sources of colour.
    op Tint(p: Map, m: Mask) -> Map = filled(p, commonest(p, m))
    op Spill(p: Map, m: Mask) -> Map:
        return paint(p, [spread(dilate(o & ~m, 8), m, 4) for o in layers(p)], inks(p))
    op Repeat(p: Map) -> Map = repeated(p, "0" if any(cells(p, "0")) else ground(p))
    op Smear{d: Dir}(p: Map) -> Map = paint(p, [flood(m, d) for m in layers(p)], inks(p))
    op Swell(p: Map) -> Map = paint(p, [dilate(m, 8) for m in layers(p)], inks(p))
    op Join(p: Map) -> Map = paint(p, [across(m) | down(m) for m in layers(p)], inks(p))
    op Cross(p: Map) -> Map = paint(p, [rows_of(m) | columns_of(m) for m in layers(p)], inks(p))
    op Link(p: Map) -> Map:
        let slants = [(ray(m, north) & ray(m, south)) | (ray(m, east) & ray(m, west)) for m in layers(p)]
        return paint(p, slants, inks(p))
    op Saltire(p: Map) -> Map = paint(p, [diagonals(m) for m in layers(p)], inks(p))
    op Blocks(p: Map) -> Map = paint(p, [box(m) for m in layers(p)], inks(p))
