"""The learners and the planner. They know nothing of the language."""
