"""Lists and counts, as sentences give them."""

from collections.abc import Iterable


def listing(items: Iterable[object], limit: int = 8, quote: bool = False) -> str:
    """As in "a, b, c and 4 more"."""
    texts = [repr(str(item)[:60]) if quote else str(item) for item in items]
    if len(texts) > limit:
        texts[limit:] = [f"{len(texts) - limit:,} more"]
    return " and ".join(filter(None, [", ".join(texts[:-1]), *texts[-1:]]))


def counted(number: int, noun: str) -> str:
    """As in "1 trial" and "1,200 trials"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
