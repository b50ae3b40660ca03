"""Learning a control automaton with registers."""
