"""The jobs of a value-choice study, which follow Frömer et al. (2022)."""
