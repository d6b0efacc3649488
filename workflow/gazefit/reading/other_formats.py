"""Files that are no table that gazefit reads: what each is, and how to convert it."""

import re
from pathlib import Path

from gazefit.errors import GazefitError

_PANDAS = "Load it in Python, and save the trials with pandas' to_csv."
_EPRIME = "Merge the sessions with E-Merge, and export them from E-DataAid as tab-delimited text."
_BY_ENDING = {
    r"\.psydat": ("a PsychoPy session", "Use the .csv file that PsychoPy saved beside it."),
    r"\.(edat|emrg)\d?": ("an E-Prime data file", _EPRIME),
    r"\.(sas7bdat|xpt)": ("a SAS table", "Save it as CSV with PROC EXPORT."),
    r"\.(omv|jasp)": ("a jamovi or JASP project", "Export its data as CSV."),
    r"\.numbers": ("a Numbers document", "Export it as CSV."),
    r"\.npz": ("a NumPy archive", _PANDAS),
    r"\.(zip|tar|tgz|7z|rar)": ("an archive", "Unpack it, and name the tables that it holds."),
}
_BY_START = {
    rb"MATLAB \d": ("a MATLAB file", "In MATLAB, save the trials with writetable(T, 'name.csv')."),
    rb"\x89HDF": ("an HDF5 file", _PANDAS),
    rb"\x93NUMPY": ("a NumPy array", _PANDAS),
    rb"\x80[\x02-\x05]": ("a Python pickle", _PANDAS),
    rb"ARROW1|FEA1": ("a Feather table", "Save it as Parquet or CSV."),
    rb"SQLite format": ("an SQLite database", "Export its table of trials as CSV."),
    rb"%PDF-": ("a PDF document", "Use the table that it was made from."),
    rb"SR_RESEARCH": (
        "an EyeLink recording",
        "Convert it with edf2asc, or export a fixation report from Data Viewer, and name the "
        "result under `data.fixations`.",
    ),
    rb"\*\* (CONVERTED FROM|DATE:)": (
        "an EyeLink .asc recording, which holds fixations",
        "Name a table of trials first, and this file, ending in .asc, under `data.fixations`.",
    ),
    rb"(\xff\xfe)?(\*\0?){3} \0?H\0?e\0?a\0?d": ("an E-Prime log", _EPRIME),
    rb"(?i)(\xef\xbb\xbf)?\s*<(\?xml|!doctype|html)": (
        "an XML or web page",
        "Open it in a spreadsheet program and save it as CSV, or download the raw file.",
    ),
}


def refuse_other_format(file: Path, content: bytes) -> None:
    found = [kind for start, kind in _BY_START.items() if re.match(start, content[:200])]
    found += [k for ending, k in _BY_ENDING.items() if re.fullmatch(ending, file.suffix.lower())]
    if found:
        raise GazefitError("{} is {}, and cannot be read as a table. {}".format(file, *found[0]))
