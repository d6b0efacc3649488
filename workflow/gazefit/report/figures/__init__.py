"""The figures of a study's hierarchical models. They read tables and compute no statistics."""
