# Last in, first out. A push on a full stack and a pop on an empty one do nothing.

world Stack(size = 5):
    type Item = a | b | c
    state item: Item[0..size - 1] = a
    state depth: 0..size = 0
    action push(new: Item) when depth < size:
        item[depth] = new
        depth += 1
    action pop when depth > 0:
        depth -= 1
        item[depth] = a
    sensor top = item[depth - 1] if depth > 0 else none
