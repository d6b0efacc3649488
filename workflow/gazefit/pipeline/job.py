"""A job as a task describes it, and jobs that both tasks share."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from gazefit.bundle import PACKAGE
from gazefit.layout import Layout
from gazefit.tasks import StudyFile

ADAPTER = PACKAGE / "engine" / "adapter.cpp"
TEMPLATES = sorted((PACKAGE / "output" / "templates").glob("*.*"))


@dataclass(frozen=True)
class Job:
    target: str
    """`module:function` inside the package; see gazefit/job.py."""
    spec: dict[str, Any]
    """The job's own slice of the config. It reruns when this changes."""
    inputs: Sequence[Path] = ()
    files: Sequence[Path] = ()
    """Stan programs, templates and the like. It reruns when these or its Python code change."""
    rivals: int = 1
    """How many such jobs share the cores; with few, each gets several threads."""
    effort: int = 1
    """A rough rank of its length. Long jobs start first, so that none runs alone at the end."""


def built_marker(layout: Layout, program: str) -> Path:
    return layout.work(f"built-{program}")


def build_job(program: str, path: Path, settings: dict[str, Any], after: Path) -> Job:
    """Compiles a program once `after`, the checked data, exists. Writes `built_marker`."""
    spec = {"name": program, "path": str(path)} | {k: settings[k] for k in ("engine", "sampler")}
    return Job("engine.prebuild:prebuild", spec, [after], [path, ADAPTER])


def download_job(study: StudyFile, layout: Layout) -> Job:
    return Job("reading.download:download", {"files": _downloads(study)})


def downloaded(study: StudyFile, layout: Layout) -> list[Path]:
    """The input that makes a job wait for the study's downloads, if it has any."""
    return [layout.work("downloaded")] if _downloads(study) else []


def _downloads(study: StudyFile) -> list[dict[str, str]]:
    data = study.config.data
    sources = [] if getattr(data, "simulate", None) else data.sources()
    return [source.download.model_dump() for source in sources if source.download]
