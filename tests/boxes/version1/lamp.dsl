world Lamp:
    state lit: bool = false
    action flip: lit = not lit
    sensor light = lit
    goal lit

experiment all:
    let model = learn(Lamp)
    expect verify(model, Lamp).proved
    show plan(model, light).stop
