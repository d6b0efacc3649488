"""Answers the questions that Snakemake's rules ask: which studies, inputs, arguments, resources."""

import hashlib
import json
import re
import shlex
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from gazefit.errors import GazefitError
from gazefit.files import write_text
from gazefit.layout import Layout
from gazefit.pipeline.hashes import code_hash
from gazefit.pipeline.job import Job
from gazefit.tasks import StudyFile, load_study

# Chains and rules are the parallelism. One thread of BLAS also keeps results identical.
COMMAND = (
    f"OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 exec {shlex.quote(sys.executable)} -P "
    "-m gazefit.job {params.call:q} {log:q} {threads}"
)
MOST_THREADS = 4
SPECS = Path(".snakemake/gazefit")

Describe = Callable[..., Job]
"""Called with the study file, its layout, and the rule's wildcards but for `study`."""


class Plan:
    def __init__(self, config: dict[str, Any], cores: Callable[[], int | None]) -> None:
        self.root = Path(config.get("results", "results"))
        self.layout = Layout(self.root / "{study}")
        self._cores = cores
        self._jobs: dict[tuple, Job] = {}
        self._groups: dict[str, list[str]] = {}
        self.studies: dict[str, StudyFile] = {}
        try:
            for group in ("studies", "public", "large"):
                self._groups[group] = [self._add(load_study(s)) for s in config.get(group) or []]
        except GazefitError as error:
            raise SystemExit(f"Error: {error}") from None

    def _add(self, study: StudyFile) -> str:
        earlier = self.studies.setdefault(study.name, study)
        if earlier.path != study.path:
            raise GazefitError(
                f"{earlier.path} and {study.path} would share one results folder. Rename one."
            )
        return study.name

    def reports(self, group: str) -> list[Path]:
        return [Layout(self.root / name).report for name in self._groups[group]]

    def of_task(self, task: str) -> str:
        """A wildcard constraint that matches this task's studies."""
        return any_of(name for name, study in self.studies.items() if study.task == task)

    def _job(self, describe: Describe, wildcards: Any) -> Job:
        named = dict(wildcards.items())
        key = (describe, *named.items())
        if key not in self._jobs:
            name = named.pop("study")
            try:
                self._jobs[key] = describe(self.studies[name], Layout(self.root / name), **named)
            except GazefitError as error:
                raise SystemExit(f"Error: {error}") from None
        return self._jobs[key]

    def inputs(self, describe: Describe) -> Callable[[Any], list[str]]:
        return lambda wildcards: [str(path) for path in self._job(describe, wildcards).inputs]

    def call(self, describe: Describe) -> Callable[[Any], list[str]]:
        """The arguments of gazefit.job. Any change in them makes Snakemake rerun the job."""

        def arguments(wildcards: Any) -> list[str]:
            job = self._job(describe, wildcards)
            return [job.target, str(self.root / wildcards.study), str(_spec_file(job))]

        return arguments

    def threads(self, describe: Describe) -> Callable[[Any], int]:
        def share(wildcards: Any) -> int:
            cores = self._cores() or MOST_THREADS
            return max(1, min(MOST_THREADS, 2 * cores // self._job(describe, wildcards).rivals))

        return share


def _spec_file(job: Job) -> Path:
    """The job's slice of the config, in a file named after it and after the job's code."""
    text = json.dumps(job.spec)
    code = code_hash(job.target.partition(":")[0], job.files)
    path = SPECS / f"{code}-{hashlib.sha256(text.encode()).hexdigest()[:16]}.json"
    if not path.exists():
        write_text(text, path)
    return path


def any_of(names: Iterable[str]) -> str:
    return "|".join(map(re.escape, names)) or "(?!)"


def scaled(base: int, per_input_mb: float = 0) -> Callable[..., int]:
    """A resource that grows with the size of a job's inputs, and with each retry."""
    return lambda wildcards, input, attempt: int(attempt * (base + per_input_mb * input.size_mb))
