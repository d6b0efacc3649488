"""The kinds of study, and loading a study of any kind."""

import pkgutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from gazefit.config.base import Study
from gazefit.config.load import find_study, study_content
from gazefit.config.yaml_files import validated
from gazefit.errors import GazefitError, suggest


@dataclass(frozen=True)
class Task:
    """Names, not objects: a study imports only its own task."""

    schema: str
    """The task's `Study` subclass."""
    check: str
    """A function of such a study that validates its data and returns a description of them."""


TASKS = {
    "bandit": Task("gazefit.study.bandit:BanditStudy", "gazefit.study.check:check"),
    "value_choice": Task(
        "gazefit.papers.fromer2022.config:ValueChoiceStudy", "gazefit.papers.fromer2022.check:check"
    ),
}


@dataclass(frozen=True)
class StudyFile:
    path: Path
    task: str
    config: Any

    @property
    def name(self) -> str:
        return self.path.stem

    def check(self) -> str:
        """Validate the data against the config, and say what was read."""
        return pkgutil.resolve_name(TASKS[self.task].check)(self.config)


def schema_of(task: str) -> type[Study]:
    return pkgutil.resolve_name(TASKS[task].schema)


def by_task(**jobs: Callable[..., Any]) -> Callable[..., Any]:
    """For a rule that tasks share: describes a study's job as its own task does."""
    return lambda study, layout, **wildcards: jobs[study.task](study, layout, **wildcards)


def load_study(study: str | Path) -> StudyFile:
    """A validated study, from its file or a bundled study's name. Its data are not read yet."""
    path = find_study(study)
    content = study_content(path)
    task = str(content.get("task", "bandit"))
    if task not in TASKS:
        raise GazefitError(f"{path}: there is no task '{task}'. {suggest(task, TASKS)}")
    return StudyFile(path, task, validated(schema_of(task), content, path).anchored(path.parent))
