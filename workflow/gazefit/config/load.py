"""Finding a study file, and laying it over the study that it extends."""

from pathlib import Path
from typing import Any

from gazefit.bundle import STUDIES
from gazefit.config.base import check_name
from gazefit.config.yaml_files import read_yaml
from gazefit.errors import GazefitError, suggest


def bundled_studies() -> dict[str, Path]:
    return {path.stem: path for path in sorted(STUDIES.glob("*.yaml"))}


def find_study(study: str | Path) -> Path:
    """A study file, from its path or a bundled study's name."""
    path = Path(study)
    if not path.is_file():
        bundled = bundled_studies()
        if str(study) not in bundled:
            raise GazefitError(
                f"'{study}' is neither a file nor a bundled study. {suggest(path.stem, bundled)}"
            )
        path = bundled[str(study)]
    try:
        check_name(path.stem)
    except ValueError as error:
        raise GazefitError(f"{path}: the file's name names the study, and {error}.") from None
    return path.absolute()


def study_content(path: Path) -> dict[str, Any]:
    """The file's keys, over those of the bundled study that it extends."""
    content = read_yaml(path)
    parent = content.get("extends")
    if parent is None:
        return content
    bundled = bundled_studies()
    if str(parent) not in bundled:
        raise GazefitError(
            f"{path}: `extends` names no bundled study: '{parent}'. {suggest(str(parent), bundled)}"
        )
    inherited = study_content(bundled[parent])
    if "data" in content:
        # These describe the other study's data.
        inherited = {k: v for k, v in inherited.items() if k not in ("data", "title", "credit")}
        inherited.get("exclude", {}).pop("participants", None)
    return merged(inherited, content)


def merged(base: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    result = dict(base)
    for key, change in changes.items():
        both = isinstance(change, dict) and isinstance(base.get(key), dict)
        if both and _source_of_value(change) == _source_of_value(base[key]):
            change = merged(base[key], change)
        result[key] = change
    return result


def _source_of_value(entry: dict[str, Any]) -> list[str]:
    """A parameter is fixed, borrowed or fitted, so one kind of entry replaces another."""
    return [key for key in ("fixed", "same_as") if entry.get(key) is not None]
