"""The columns of a formula's terms, with labels coded against the first, as R does by default."""

from collections.abc import Iterator, Mapping
from itertools import combinations, product
from math import prod

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype

from gazefit.errors import GazefitError
from gazefit.regression.config import INTERCEPT
from gazefit.regression.terms import Term

Block = dict[str, bool]
"""A group of columns: for each column of text in it, whether its first label is kept."""


def term_matrix(terms: list[Term], rows: pd.DataFrame, most: int) -> pd.DataFrame:
    """At most `most` columns, in the order of the terms."""
    names = dict.fromkeys(name for term in terms for name in term)
    labels = {name: _labelled(rows[name]) for name in names if not is_numeric_dtype(rows[name])}
    sizes = {name: len(values.categories) for name, values in labels.items()}

    def limit(width: int) -> None:
        if width > most:
            raise GazefitError(
                f"it needs at least {width} columns where the limit is {most}. "
                f"Columns of text, which need one for each label: {', '.join(labels) or 'none'}."
            )

    def factors(name: str, block: Block) -> list[tuple[str, np.ndarray]]:
        if name not in labels:
            return [(name, rows[name].to_numpy(float))]
        kept = labels[name].categories[0 if block[name] else 1 :]
        return [(f"{name}[{label}]", labels[name] == label) for label in kept]

    limit(max((prod(sizes.get(name, 1) for name in term) for term in terms), default=0))
    blocks = _blocks(terms, labels)
    every_block = [(term, block) for term in terms for block in blocks[term]]
    limit(sum(prod(sizes[n] - 1 + first for n, first in b.items()) for _, b in every_block))
    headings, columns = [], []
    for term, block in every_block:
        used = [name for name in term if name in block or name not in labels]
        for parts in product(*(factors(name, block) for name in used)):
            headings.append(":".join(heading for heading, _ in parts) or INTERCEPT)
            columns.append(prod((values for _, values in parts), start=np.ones(len(rows))))
    return pd.DataFrame(np.reshape(columns, (len(columns), len(rows))).T, columns=headings)


def _labelled(values: pd.Series) -> pd.Categorical:
    """Categories in their own order if they have one, and else sorted."""
    text = values if values.dtype == "category" else values.astype(str)
    return pd.Categorical(text).remove_unused_categories()


def _blocks(terms: list[Term], labels: Mapping[str, pd.Categorical]) -> dict[Term, list[Block]]:
    """An interaction holds the simpler effects of its labels that no simpler term holds."""
    held: set[frozenset[str]] = set()
    blocks = {}
    for term in sorted(terms, key=len):
        numbers = frozenset(name for name in term if name not in labels)
        effects = [part for part in _subsets(term, numbers) if numbers.union(part) not in held]
        held.update(map(numbers.union, effects))
        blocks[term] = _merged([dict.fromkeys(part, False) for part in effects])
    return blocks


def _subsets(term: Term, without: frozenset[str]) -> Iterator[Term]:
    names = [name for name in term if name not in without]
    for size in range(len(names) + 1):
        yield from combinations(names, size)


def _merged(blocks: list[Block]) -> list[Block]:
    """A block, and the same by all labels but the first, are together the same by all labels."""
    for simpler, fuller in combinations(blocks, 2):
        added = dict(fuller.items() - simpler.items())
        if len(fuller) == len(simpler) + 1 and list(added.values()) == [False]:
            whole = fuller | dict.fromkeys(added, True)
            return _merged([whole if b is fuller else b for b in blocks if b is not simpler])
    return blocks
