"""Fetching public data once, and using it only with the right checksum."""

import logging
from pathlib import Path

from gazefit.errors import GazefitError
from gazefit.files import published, write_text
from gazefit.layout import Layout
from gazefit.reading.config import Download, file_checksum

log = logging.getLogger(__name__)


def fetch(source: Download) -> Path:
    """The checked file. One that is already there is never written to."""
    file = source.file
    if not file.exists():
        _retrieve(source)
    elif file_checksum(file) != source.sha256.lower():
        raise GazefitError(
            f"{file} is damaged or has been edited: its checksum is not {source.sha256}. Move or "
            "delete it to download it again, or read it as it is with `data.path`."
        )
    return file


def _retrieve(source: Download) -> None:
    import pooch

    log.info("Downloading %s", source.url)
    pooch.get_logger().setLevel(logging.WARNING)
    advice = f"Try again, or save the file yourself as {source.file}."
    try:
        with published(source.file) as scratch:
            pooch.retrieve(source.url, f"sha256:{source.sha256}", scratch.name, scratch.parent)
    except ValueError as error:
        raise GazefitError(
            f"What came from {source.url} does not have the checksum {source.sha256}, so it was "
            f"discarded. {advice}"
        ) from error
    except OSError as error:  # the errors of requests are among these
        raise GazefitError(f"Could not download {source.url} ({error}). {advice}") from error


def download(layout: Layout, spec: dict, threads: int) -> None:
    """Job: each of `spec["files"]` is a `Download`. Writes the marker `work/downloaded`.

    The data file must not be the rule's output, because Snakemake deletes outputs before a job.
    """
    sources = [Download(**file) for file in spec["files"]]
    for source in sources:
        fetch(source)
    write_text(" ".join(source.sha256 for source in sources), layout.work("downloaded"))
