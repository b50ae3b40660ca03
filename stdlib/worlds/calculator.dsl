# The stack of a pocket calculator, showing its top. Most keys copy or lose a value.

world Calculator(depth = 4, base = 3):
    type Digit = mod base
    type Level = mod depth
    state stack: Digit[Level] = 0
    def enter(digit: Digit): stack = [digit if i == 0 else stack[i - 1] for i in Level]
    action push(digit: Digit): enter(digit)
    action dup: enter(stack[0])
    action pop: stack = [stack[min(int(i) + 1, depth - 1)] for i in Level]
    action swap: permute stack by (0, 1)
    action roll: stack = [stack[i + 1] for i in Level]
    sensor display = stack[0]
