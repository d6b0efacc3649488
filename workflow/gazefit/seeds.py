"""Seeds that depend on what a job is, never on when or where it runs."""

import hashlib


def derive_seed(seed: int, *names: object) -> int:
    """A 31-bit seed from a study's seed and the names of a job or step."""
    digest = hashlib.sha256("\0".join(map(str, (seed, *names))).encode()).digest()
    return int.from_bytes(digest[:4]) >> 1
