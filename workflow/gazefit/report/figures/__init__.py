"""The figures of a bandit study. They read tables and compute no statistics."""
