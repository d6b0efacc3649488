"""Rendering a study's report as one self-contained page."""

import base64
import io
import platform
from importlib.metadata import version
from pathlib import Path
from typing import Any

from PIL import Image

from gazefit.files import write_json
from gazefit.layout import Layout
from gazefit.output.cells import table_cells
from gazefit.output.content import Formulas, Picture, Report, Section, Table
from gazefit.output.index import summary_path
from gazefit.output.pages import write_page

FOLD_ABOVE = 25  # rows
MOST_ROWS = 500
_PICTURE_WIDTH = 1600  # pixels: sharp on a dense screen, and small enough to send by e-mail
_PACKAGES = (
    "gazefit",
    "snakemake",
    "bridgestan",
    "stanli",
    "nutpie",
    "cmdstanpy",
    "arviz-stats",
    "numpy",
    "scipy",
    "pandas",
    "numba",
    "matplotlib",
)


def write_report(report: Report, layout: Layout) -> None:
    """Write `report.html`. The figures and tables that it names must be written first."""
    sections = [*report.sections, Section("Methods", report.methods)]
    write_page(
        "report.html",
        layout.report,
        report=report,
        sections=[
            {"title": section.title, "blocks": [_block(block, layout) for block in section.blocks]}
            for section in sections
            if section.blocks
        ],
        versions={"Python": platform.python_version()}
        | {name: version(name) for name in _PACKAGES},
    )
    summary = {
        "title": report.title,
        "simulated": report.simulated,
        "conclusion": next(iter(report.conclusions), ""),
        "warnings": len(report.warnings),
        "boxes": {
            "Conclusions": list(report.conclusions),
            "Warnings": list(report.warnings),
            "Skipped": list(report.skipped),
        },
    }
    write_json(summary, summary_path(layout))


def _block(block: str | Picture | Table | Formulas, layout: Layout) -> dict[str, Any]:
    if isinstance(block, Picture):
        return _picture(block, layout)
    if isinstance(block, Table):
        return _table(block, layout)
    if isinstance(block, Formulas):
        return {
            "kind": "formulas",
            **vars(block),
            "stan": _link(layout.program(block.program), layout),
        }
    return {"kind": "paragraph", "text": block}


def _picture(picture: Picture, layout: Layout) -> dict[str, Any]:
    png, pdf, caption = (layout.figures / f"{picture.name}.{end}" for end in ("png", "pdf", "txt"))
    encoded = io.BytesIO()
    with Image.open(png) as original:
        inches = original.width / original.info["dpi"][0]
        image = original.convert("RGB")
    image.thumbnail((_PICTURE_WIDTH, image.height))
    image.quantize(dither=Image.Dither.NONE, method=Image.Quantize.MAXCOVERAGE).save(encoded, "png")
    return {
        "kind": "picture",
        "caption": caption.read_text(encoding="utf-8").strip(),
        "data": base64.b64encode(encoded.getvalue()).decode(),
        "inches": round(inches, 2),
        "png": _link(png, layout),
        "pdf": _link(pdf, layout),
    }


def _table(table: Table, layout: Layout) -> dict[str, Any]:
    headings, rows = table_cells(table.rows.head(MOST_ROWS))
    return {
        "kind": "table",
        "caption": table.caption,
        "headings": headings,
        "rows": rows,
        "total": len(table.rows),
        "folded": table.folded and len(rows) > FOLD_ABOVE,
        "csv": table.source and _link(layout.table(table.source), layout),
    }


def _link(path: Path, layout: Layout) -> str:
    return path.relative_to(layout.folder).as_posix()
