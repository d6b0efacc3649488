"""How far each model of a run has come, from the events of its jobs.

An event's keys are `jobs` (the run's plan), `state` (running, done or failed), `stage` (words to
show), and `drawn` with `wanted` (a sampler's iterations since it last started).
"""

import logging
from collections import defaultdict
from dataclasses import dataclass, field
from statistics import fmean

from gazefit.pipeline.events import Event

# By the start of a rule's name. Any other rule is shown by its name.
STAGES = {
    "download": "downloading",
    "prepare": "reading the data",
    "compile": "compiling",
    "fit_regressions": "regressions",
    "fit": "fitting",
    "infer": "beliefs",
    "summarise": "summarising",
    "check": "checking",
    "refit": "simulating",
    "widen": "other priors",
    "assess": "checking",
    "gather": "tables",
    "draw": "figures",
    "write": "report",
    "report": "report",
}
MODULE_STAGES = {"gazefit.inference.evidence": "evidence", "gazefit.engine.build": "compiling"}
FITTING_RULES = ("fit", "refit", "widen")
FIT_WEIGHT = 8  # a fit takes about as long as this many other jobs
SAMPLING_SHARE = 0.85  # of a fit; the rest is mostly its evidence


@dataclass
class Task:
    """One job."""

    rule: str
    state: str = "waiting"
    stage: str = ""
    began: float = 0
    ended: float = 0
    sampled: float = 0
    """The share of its sampling that is done. It never falls: a restart gets what is left."""
    drawn: int = 0
    drawn_at: float = 0
    pace: tuple[float, int] = (0, 0)
    """The seconds that so many iterations took."""
    expected_end: float | None = None

    @property
    def weight(self) -> int:
        return FIT_WEIGHT if self.rule.startswith(FITTING_RULES) else 1

    @property
    def share(self) -> float:
        return 1 if self.state == "done" else SAMPLING_SHARE * self.sampled

    def update(self, event: Event) -> None:
        self.state = event.get("state", self.state)
        if event.get("state") == "running":
            self.began = event["time"]
            known = (words for start, words in STAGES.items() if self.rule.startswith(start))
            self.stage = next(known, self.rule.replace("_", " "))
        self.ended = event["time"]
        if self.rule.startswith("fit") and self.stage != "regressions":  # others sample many times
            self.stage = event.get("stage") or MODULE_STAGES.get(event["module"], self.stage)
            if "drawn" in event:
                self._sample(event["drawn"], event["wanted"], event["time"])

    def _sample(self, drawn: int, wanted: int, time: float) -> None:
        step, left = drawn - self.drawn, wanted - drawn
        if step > 0 and self.drawn_at:
            self.sampled += (1 - self.sampled) * step / (step + left + 0.1 * wanted)
            self.pace = self.pace[0] + time - self.drawn_at, self.pace[1] + step
            seconds = self.pace[0] / self.pace[1]
            self.expected_end = time + seconds * (left + wanted * (1 / SAMPLING_SHARE - 1))
        self.drawn, self.drawn_at = drawn, time


@dataclass
class Line:
    """The jobs of one model, or the rest of a study's."""

    label: str
    tasks: list[Task] = field(default_factory=list)
    warned: bool = False

    def having(self, state: str) -> list[Task]:
        return [task for task in self.tasks if task.state == state]

    @property
    def share(self) -> float:
        return fmean([task.share for task in self.tasks], [task.weight for task in self.tasks])

    @property
    def stage(self) -> str:
        if running := self.having("running"):
            return running[0].stage
        if self.having("failed"):
            return "failed"
        if self.having("waiting"):
            return "waiting"
        return "done, see warning" if self.warned else "done"


class Board:
    def __init__(self) -> None:
        self.lines: list[Line] = []
        self.errors = 0
        self._jobs: dict[str, tuple[Line, Task]] = {}

    def update(self, source: str, event: Event) -> str | None:
        """Takes an event in. Returns it as a notice if the user must see it."""
        if "jobs" in event:
            self._plan(event["jobs"])
        line, task = self._jobs.get(source, (None, None))
        if task:
            task.update(event)
        if event["level"] < logging.WARNING:
            return None
        self.errors += event["level"] >= logging.ERROR
        if line is None:
            return event["message"]
        line.warned = True
        return f"{line.label}: {event['message']}"

    def seconds_left(self, now: float) -> list[float | None]:
        """For each line at work: from its sampler's pace, or else from like jobs that are done."""
        taken = defaultdict(list)
        for _, task in self._jobs.values():
            if task.state == "done":
                taken[task.rule].append(task.ended - task.began)
        usual = {rule: fmean(seconds) for rule, seconds in taken.items()}

        def left(line: Line) -> float | None:
            running = line.having("running")
            ends = [task.expected_end or task.began + usual.get(task.rule, 0) for task in running]
            if not ends or min(ends) <= now:
                return None
            later = sum(usual.get(task.rule, 0) for task in line.having("waiting"))
            return max(ends) - now + later / len(running)

        return list(map(left, self.lines))

    def _plan(self, jobs: list[dict[str, str]]) -> None:
        several = len({job["study"] for job in jobs}) > 1
        lines: dict[tuple[str, str], Line] = {}
        for job in sorted(jobs, key=lambda job: (job["study"], not job["model"], job["model"])):
            study, model = job["study"], job["model"]
            label = f"{study}/" * several + (model or "Data and report")
            line = lines.setdefault((study, model), Line(label))
            line.tasks.append(Task(job["rule"]))
            self._jobs[job["source"]] = line, line.tasks[-1]
        self.lines = list(lines.values())
