"""What a run says when it ends."""

import shutil
import sys
import textwrap

from gazefit.files import read_json
from gazefit.layout import Layout
from gazefit.output.index import summary_path


def conclusions_text(layout: Layout) -> str:
    """The top of the study's report."""
    summary = read_json(summary_path(layout))
    width = min(shutil.get_terminal_size().columns, 100) if sys.stdout.isatty() else sys.maxsize
    lines = ["", summary["title"] + " (simulated data)" * summary["simulated"]]
    for heading, sentences in summary["boxes"].items():
        lines += ["", heading] if sentences else []
        for sentence in sentences:
            first, *as_written = f"- {sentence}".splitlines()
            wrapped = textwrap.wrap(first, width, subsequent_indent="  ", break_on_hyphens=False)
            lines += [*wrapped, *as_written]
    return "\n".join(lines) + "\n"
