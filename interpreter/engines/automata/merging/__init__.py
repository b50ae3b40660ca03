"""Machines from sessions, by state merging: for logs, and for boxes that act by chance.

Red-blue merging (Lang, Pearlmutter and Price 1998) with Bayes factors as the evidence, inside a
search that forgets doubtful edges and grows them again. The output fixes the next state, as in
IOAlergia (Mao et al. 2012). One number, the concentration of the prior on a row's outputs, says
whether two outputs in one row are a contradiction or chance.

steps      sessions as numbers
evidence   whether two sets of futures came from one state
growing    one pass of merging
search     forgetting and growing again
blame      the edges after which the graph fits badly
homing     long sessions, cut into short ones
machines   a graph as a model
logs       learning from a log
exploring  choosing moves for a box with chance
active     learning such a box
"""
