# A state that is hard to reach: the lock opens only after the whole code, without a slip.

world Lock(keys = 3, code: list[int] = [2, 0, 1, 1, 2, 0, 2, 1]):
    state entered: 0..len(code) = 0
    action press(key: 0..keys - 1):
        entered = entered + 1 if entered < len(code) and key == code[entered] else 0
    sensor open = entered == len(code)
    goal open
