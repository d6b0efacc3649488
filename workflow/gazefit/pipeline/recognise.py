"""Telling our results by their content, in a folder that has no receipts."""

from collections.abc import Iterator
from pathlib import Path
from urllib.parse import quote

from gazefit.errors import GazefitError
from gazefit.layout import Layout

_REPORT_MARK = b'<p class="kicker">gazefit report</p>'


def recognised_files(layout: Layout) -> list[Path]:
    """These are only ever set aside: nothing shows that they are as we wrote them."""
    parts = [layout, *map(Layout, sorted(layout.folder.glob("checks/*/")))]
    found = [path for part in parts for path in _results(part)]
    if has_run_before(layout):
        found += layout.folder.glob("data/simulated_*.csv")
    return [path for path in found if path.is_file()]


def has_run_before(layout: Layout) -> bool:
    """Whether a job has left its log here. Each line of one starts with its name."""
    logs = layout.log("*").parent.glob("*.log")
    return any(f"/{log.stem}] ".encode() in _first_line(log) for log in logs)


def _results(layout: Layout) -> Iterator[Path]:
    page = layout.report.read_bytes() if layout.report.is_file() else b""
    if _REPORT_MARK in page:
        yield layout.report
    for table in layout.table("*").parent.glob("*.csv"):
        if _first_line(table).endswith(b",simulated"):
            yield table
    for picture in layout.figures.glob("*.png"):
        forms = [picture.with_suffix(ending) for ending in (".png", ".pdf", ".txt")]
        if f'"figures/{quote(picture.name)}"'.encode() in page or all(map(Path.is_file, forms)):
            yield from forms
    for program in layout.program("*").parent.glob("*.stan"):
        if _first_line(program).startswith(b"// Written by gazefit"):
            yield program
    yield from filter(_is_fit, layout.fit("*").parent.glob("*.nc"))


def _is_fit(path: Path) -> bool:
    from gazefit.inference.store import open_tree  # a slow import

    try:
        with open_tree(path) as fit:
            return fit.attrs.get("model") == path.stem
    except GazefitError:
        return False


def _first_line(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.readline(100_000).rstrip()
