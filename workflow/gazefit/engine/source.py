"""The text of a Stan program."""

import re
import textwrap
from pathlib import Path

from gazefit.bundle import STAN
from gazefit.errors import GazefitError

_INCLUDE = re.compile(
    r"^[ \t]*#include[ \t]+[\"<]?([^\">\n]+?)[\">]?[ \t]*(?://.*)?$", re.MULTILINE
)


def program_text(path: Path, _parents: tuple[Path, ...] = (), text: str | None = None) -> str:
    """The program with its includes written out, found beside it or among the bundled files.
    With `text`, the file need not exist."""
    if path in _parents:
        raise GazefitError(f"{path} includes itself.")

    def included(match: re.Match[str]) -> str:
        for folder in ((*_parents, path)[0].parent, STAN):
            if (folder / match[1]).is_file():
                inner = program_text((folder / match[1]).resolve(), (*_parents, path))
                return textwrap.indent(inner.rstrip(), match[0][: match[0].index("#")])
        raise GazefitError(f"{path} includes '{match[1]}', which does not exist.")

    try:
        return _INCLUDE.sub(included, text or path.read_text(encoding="utf-8-sig"))
    except (OSError, UnicodeError) as error:
        raise GazefitError(f"Cannot read the Stan program {path}: {error}") from None
