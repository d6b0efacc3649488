"""Mixed-effects regressions, shared by both tasks."""
