"""The default learner of update graphs: merge tests on evidence, and undo on contradiction."""
