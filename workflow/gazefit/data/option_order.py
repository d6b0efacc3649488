"""Catching a list of columns whose names give the options in another order."""

import re
from itertools import takewhile

from gazefit.reading.labels import label_key

WORD = re.compile(r"\d+|[A-Z]+(?![a-z])|[^\W\d_][^\W\d_A-Z]*")


def in_option_order(columns: list[str], options: list[str]) -> list[str] | None:
    """The columns in the order of the options, if each one's name points to one option."""
    words = [[label_key(word) for word in WORD.findall(column)] for column in columns]
    start = _shared_words(words)
    end = _shared_words([name[start:][::-1] for name in words])
    own_parts = ["".join(name[start : len(name) - end]) for name in words]
    labels = [[label_key(word) for word in WORD.findall(option)] for option in options]
    shared = _shared_words(labels)
    keys = ["".join(label[shared:]) for label in labels]
    for alike in (str.__eq__, _abbreviates):
        found = [
            [c for c, part in zip(columns, own_parts, strict=True) if alike(part, key)]
            for key in keys
        ]
        if all(len(one) == 1 for one in found) and len({one[0] for one in found}) == len(options):
            return [one[0] for one in found]
    return None


def _shared_words(names: list[list[str]]) -> int:
    return len(list(takewhile(lambda words: len(set(words)) == 1, zip(*names, strict=False))))


def _abbreviates(part: str, option: str) -> bool:
    """As L does `left`, or as `gazeleft` ends in it."""
    return (part.isalpha() and option.isalpha()) and (
        part.startswith(option)
        or option.startswith(part)
        or (len(option) > 1 and part.endswith(option))
    )
