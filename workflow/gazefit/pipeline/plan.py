"""Answers the questions that Snakemake's rules ask: which studies, inputs, arguments, resources."""

import hashlib
import json
import logging
import os
import re
import sys
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from gazefit.errors import GazefitError
from gazefit.files import write_text
from gazefit.layout import Layout
from gazefit.pipeline.events import send_events
from gazefit.pipeline.folder import Step, StudyFolder
from gazefit.pipeline.hashes import code_hash, without_folders
from gazefit.pipeline.job import Job
from gazefit.pipeline.lifeline import stop_snakemake_with_launcher
from gazefit.tasks import StudyFile, load_study

log = logging.getLogger(__name__)

# With `exec`, a job's parent is Snakemake itself, and the job notices its death.
COMMAND = "exec " * (os.name == "posix") + "{params.call:q} {log:q} {threads}"
MOST_THREADS = 4
COMPILING_MB = 3500  # any job that runs Stan compiles it again on a node with another CPU
ORDERS = Path(".snakemake/gazefit")

Describe = Callable[..., Job]
"""Called with the study file, its layout, and the rule's wildcards but for `study`."""


@contextmanager
def _without_traceback() -> Iterator[None]:
    try:
        yield
    except (GazefitError, OSError) as error:
        raise SystemExit(f"Error: {error}") from None


class Plan:
    def __init__(self, config: dict[str, Any], workflow: Any) -> None:
        self.root = Path(config.get("results", "results"))
        self.layout = Layout(self.root / "{study}")
        self._workflow = workflow
        self._launched = bool(config.get("launched"))
        self._folders: dict[str, StudyFolder] = {}
        self._jobs: dict[tuple, Job] = {}
        self._groups: dict[str, list[str]] = {}
        self.studies: dict[str, StudyFile] = {}
        with _without_traceback():
            for group in ("studies", "public", "large"):
                self._groups[group] = [self._add(load_study(s)) for s in config.get(group) or []]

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
            with _without_traceback():
                self._jobs[key] = describe(self.studies[name], Layout(self.root / name), **named)
        return self._jobs[key]

    def inputs(self, describe: Describe) -> Callable[[Any], list[str]]:
        """The job's inputs. Snakemake asks for them as it plans, which is when a job whose receipt
        is not current is marked to run, whatever Snakemake's own records say."""

        def paths(wildcards: Any) -> list[str]:
            job = self._job(describe, wildcards)
            if self._workflow.is_main_process:
                rule = next(rule for rule in self._workflow.rules if paths in rule.input)
                output = rule.output[0].apply_wildcards(dict(wildcards.items()))
                order = self.order(job, wildcards.study, output)
                with _without_traceback():
                    folder = self._folder(wildcards.study)
                    if not folder.is_current(order["name"], order["fingerprint"]):
                        self._workflow.dag.forcefiles.add(output)
            return [str(path) for path in job.inputs]

        return paths

    def call(self, describe: Describe) -> Callable[..., list[str]]:
        """The command that starts gazefit.job."""

        def arguments(wildcards: Any, output: Any) -> list[str]:
            job = self._job(describe, wildcards)
            text = json.dumps(self.order(job, wildcards.study, output[0]))
            path = ORDERS / f"{_digest(text)}.json"
            if not path.exists():
                write_text(text, path)
            program = [sys.executable, "-P", "-m", "gazefit.job"]
            return [*program, job.target, str(self.root / wildcards.study), str(path)]

        return arguments

    def begin(self) -> None:
        """Take the folders of the run's studies, before Snakemake deletes anything in them."""
        if self._workflow.touch:
            raise SystemExit("Error: --touch cannot make results current. Run without it.")
        send_events("snakemake")
        dag, steps, jobs = self._workflow.dag, defaultdict(list), []
        for job in dag.jobs:
            if study := job.wildcards_dict.get("study"):
                outputs = self._within(study, [*job.output, *job.log])
                inputs = self._within(study, job.input)
                step = Step(_digest(outputs[0]), inputs, outputs, dag.needrun(job))
                steps[study].append(step)
                if step.will_run:
                    model = job.wildcards.get("model") or ""
                    shown = {"study": study, "model": model, "rule": job.rule.name}
                    jobs.append(shown | {"source": f"{study}-{step.name}"})
        busy = sorted({job["study"] for job in jobs})
        with _without_traceback():
            for study in busy:
                self._folder(study).begin(steps[study])
        log.debug("", extra={"progress": {"jobs": jobs}})

        def stop_jobs() -> None:
            for study in busy:
                self._folder(study).stop_jobs()

        if self._launched:
            stop_snakemake_with_launcher(stop_jobs)

    def _folder(self, study: str) -> StudyFolder:
        if study not in self._folders:
            self._folders[study] = StudyFolder(Layout(self.root / study), self.studies[study].path)
        return self._folders[study]

    def _within(self, study: str, paths: Iterable[str | Path]) -> list[str]:
        return [Path(os.path.relpath(path, self.root / study)).as_posix() for path in paths]

    def order(self, job: Job, study: str, output: str) -> dict[str, Any]:
        """What gazefit.job is told. A job is named after its first output."""
        inputs = self._within(study, job.inputs)
        settings = json.dumps([job.target, without_folders(job.spec), inputs])
        return {
            "name": _digest(self._within(study, [output])[0]),
            "fingerprint": _digest(settings + code_hash(job.target.partition(":")[0], job.files)),
            "inputs": inputs,
            "spec": job.spec,
        }

    def threads(self, describe: Describe) -> Callable[[Any], int]:
        def share(wildcards: Any) -> int:
            cores = self._workflow.cores or MOST_THREADS
            return max(1, min(MOST_THREADS, 2 * cores // self._job(describe, wildcards).rivals))

        return share

    def priority(self, describe: Describe) -> Callable[[Any], int]:
        return lambda wildcards: self._job(describe, wildcards).effort


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:20]


def any_of(names: Iterable[str]) -> str:
    return "|".join(map(re.escape, names)) or "(?!)"


def scaled(base: int, per_input_mb: float = 0) -> Callable[..., int]:
    """A resource that grows with the size of a job's inputs, and with each retry."""
    return lambda wildcards, input, attempt: int(attempt * (base + per_input_mb * input.size_mb))
