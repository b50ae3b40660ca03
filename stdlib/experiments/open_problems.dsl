# The five open problems that close the 1987 paper, in its order.

from std.worlds.grid_world import GridWorld
from std.worlds.lock import Lock
from std.worlds.spinning_grid import SpinningGrid
from std.worlds.switched_radio import SwitchedRadio
from std.worlds.walled_grid import WalledGrid

# On a grid that is not square, no test shows which axis the robot faces along.

experiment anisotropy:
    let oblong = GridWorld(rows = 2, cols = 3)
    let model = learn(oblong)
    show model.diversity, model.moves
    expect model.diversity == 64
    expect verify(model, oblong).proved

# No exact model exists, and the learner says so. The spin is a choice among turns.

experiment random_effects:
    let model = learn(SpinningGrid)
    show model.moves
    expect model.stop == nondeterministic
    expect learn(SpinningGrid, method = chance, tolerance = 0.03).diversity == 9

# A step or a paint does nothing against a wall. This one takes some 20 seconds.

experiment conditional_effects:
    let walled = WalledGrid(rows = 5, cols = 5)
    let model = learn(walled, method = registers)
    show model.control_states, model.registers, model.moves
    expect model.registers == 24
    expect verify(model, walled).proved

# While the radio is off, no button works.

experiment global_switch:
    let model = learn(SwitchedRadio)
    show model.diversity, model.moves
    expect verify(model, SwitchedRadio).proved

# The lock shows nothing until all 8 keys are right. The bound says how far to look.

experiment hard_to_reach:
    let model = learn(Lock, max_states = 9)
    show model.states, model.moves
    expect model.states == 9
    expect verify(model, Lock).proved
