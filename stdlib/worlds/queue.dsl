# First in, first out. A push on a full queue and a pop on an empty one do nothing.

world Queue(size = 5):
    type Item = a | b | c
    state item: Item[0..size - 1] = a
    state length: 0..size = 0
    action push(new: Item) when length < size:
        item[length] = new
        length += 1
    action pop when length > 0:
        for i in 1..size - 1: item[i - 1] = item[i]
        item[size - 1] = a
        length -= 1
    sensor front = item[0] if length > 0 else none
