"""Machines from sessions, by state merging: for logs, and for boxes that act by chance.

Red-blue merging (Lang, Pearlmutter and Price 1998) with Bayes factors as the evidence, inside a
search that undoes doubtful merges and grows the graph again. The output fixes the next state, as in
IOAlergia (Mao et al. 2012). One number, the concentration of the prior on a row's outputs, says
whether two outputs in one row are a contradiction or chance.

steps      sessions as numbers
evidence   whether two sets of futures came from one state
growing    one pass of merging
search     changing a graph and growing it again, by way of:
  walks      a graph and its sessions as arrays
  rerouting  edges that would fit another state better, and twin states
  splitting  clones of all states, for what shows long after it is set
  blame      the edges after which the graph fits badly
machines   a graph as a model
logs       learning from a log, by way of:
  fitting    the order of the searches
  homing     long sessions, cut into short ones
  noise      telling glitches from chance
exploring  choosing moves for a box with chance
active     learning such a box
"""
