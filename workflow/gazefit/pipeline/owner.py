"""Which study file a results folder belongs to."""

import os
from pathlib import Path

from gazefit.bundle import STUDIES
from gazefit.errors import GazefitError
from gazefit.files import read_json, write_json
from gazefit.layout import Layout


def owner_file(layout: Layout) -> Path:
    return layout.receipts / "study.json"


def _described(layout: Layout, study: Path) -> dict[str, str | bool]:
    folder, study = layout.folder.resolve(), study.parent.resolve() / study.name
    return {
        "study": str(study),
        "folder": str(folder),
        "from_folder": os.path.relpath(study, folder)
        if study.drive == folder.drive
        else str(study),
        "bundled": study.parent == STUDIES,
    }


def record_owner(layout: Layout, study: Path) -> None:
    write_json(_described(layout, study), owner_file(layout))


def changes_hands(layout: Layout, study: Path) -> bool:
    """Whether another study file, or none, last wrote here. Refuses if that file is still there."""
    try:
        then, now = read_json(owner_file(layout)), _described(layout, study)
    except FileNotFoundError, ValueError:
        return True
    if then["study"] == now["study"] or (then["bundled"] and now["bundled"]):
        return False
    # A folder that was moved or copied looks for its study file from where it is now.
    moved = then["folder"] != now["folder"]
    owner = (layout.folder / then["from_folder"]).resolve() if moved else Path(then["study"])
    if owner.is_file() and not owner.samefile(study):
        raise GazefitError(
            f"{now['folder']} holds the results of {owner}, and {study} is another study file of "
            "the same name. Rename it, or choose another results folder (--out). If it is to "
            f"replace that study, delete {owner_file(layout).resolve()}."
        )
    return True
