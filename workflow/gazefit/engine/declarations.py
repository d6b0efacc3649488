"""The variables that a valid Stan program declares, with their sizes as they are written.
stanc's `--info` gives only the number of dimensions, and stanli has no such option."""

import re
from dataclasses import dataclass

_COMMENT_OR_STRING = re.compile(r'//[^\n]*|/\*.*?\*/|"[^"\n]*"', re.DOTALL)
_SQUARE = "corr_matrix|cov_matrix|cholesky_factor_corr|cholesky_factor_cov"
_DECLARATION = re.compile(
    r"(?:^|(?<=[;}]))\s*(?:array\s*\[(?P<outer> *)\]\s*)?"
    rf"(?P<type>int|real|complex|simplex|tuple|\w*(?:vector|matrix|ordered)|{_SQUARE})\b"
    r"\s*(?:<[^>]*>|\( *\))?\s*(?:\[(?P<inner> *)\])?\s*(?P<names>[A-Za-z][^;]*);"
)


@dataclass(frozen=True)
class Declaration:
    block: str
    type: str
    sizes: tuple[str, ...]


def without_comments(code: str) -> str:
    """And without strings. Lines keep their numbers."""
    return _COMMENT_OR_STRING.sub(lambda found: " " + "\n" * found[0].count("\n"), code)


def declarations(code: str) -> dict[str, Declaration]:
    """By name, those at the top level of each block."""
    code, found = without_comments(code), {}
    for block in re.finditer(r"(\w[\w\s]*)\{( *)\}", _outline(code)):
        title, body = " ".join(block[1].split()), code[slice(*block.span(2))]
        if title in ("functions", "model"):
            continue
        for line in _DECLARATION.finditer(_outline(body)):
            outer, inner = (_items(body[slice(*line.span(part))]) for part in ("outer", "inner"))
            if len(inner) == 1 and re.fullmatch(_SQUARE, line["type"]):
                inner *= 2
            for name in re.findall(r"(?:^|,)\s*(\w+)", line["names"]):
                found[name] = Declaration(title, line["type"], (*outer, *inner))
    return found


def _outline(text: str) -> str:
    """With a space for each character that is inside brackets of any kind."""
    depth, kept = 0, []
    for character in text:
        depth -= character in ")]}"
        kept.append(" " if depth else character)
        depth += character in "([{"
    return "".join(kept)


def _items(text: str) -> list[str]:
    spans = re.finditer(r"[^,]+", _outline(text))
    return ["".join(text[slice(*item.span())].split()) for item in spans]
