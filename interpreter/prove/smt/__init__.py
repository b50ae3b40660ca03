"""The intermediate form as terms for an SMT solver."""
