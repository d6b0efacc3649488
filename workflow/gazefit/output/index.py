"""The page that links the reports of all studies in a results folder."""

import logging
from pathlib import Path

from gazefit.files import read_json
from gazefit.layout import Layout
from gazefit.output.pages import write_page

log = logging.getLogger(__name__)

_MARK = b"<title>gazefit results</title>"


def summary_path(layout: Layout) -> Path:
    return layout.work("summary.json")


def write_index(results: Path) -> None:
    """Write `index.html` in the folder that holds the studies, unless the user has one there."""
    index = results / "index.html"
    if index.exists() and not (index.is_file() and _MARK in index.read_bytes()):
        log.warning("%s is not gazefit's list of reports, so it is left alone.", index.absolute())
        return
    studies = []
    for report in sorted(results.glob(str(Layout(Path("*")).report))):
        summary = summary_path(Layout(report.parent))
        studies.append(
            {
                "name": report.parent.name,
                "link": report.relative_to(results).as_posix(),
                # Users may delete work/; the study is then listed by its name alone.
                "summary": read_json(summary) if summary.exists() else None,
            }
        )
    write_page("index.html", index, studies=studies)
