"""Filling the HTML templates."""

from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from gazefit.files import write_text


def write_page(template: str, path: Path, **content: object) -> None:
    environment = Environment(
        loader=PackageLoader("gazefit.output"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    write_text(environment.get_template(template).render(content), path)
