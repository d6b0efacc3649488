"""The keys of a bandit study that say what its trials are."""

from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from gazefit.config.base import Section
from gazefit.data.fixation_config import Fixations
from gazefit.data.option_order import in_option_order
from gazefit.data.reward_config import ByColumn, RewardSettings
from gazefit.reading.config import DataSource, TableSource
from gazefit.reading.labels import label_key

MAX_OPTIONS = 1000


def _in_order(limits: tuple[float, float] | None) -> tuple[float, float] | None:
    if limits and not 0 <= limits[0] < limits[1]:
        raise ValueError("give the shortest time and then the longest, in seconds")
    return limits


TimeRange = Annotated[tuple[float, float] | None, AfterValidator(_in_order)]


class Columns(Section):
    """Which of your columns holds what. Letter case and stray spaces do not matter."""

    participant: str
    """The participant's ID."""
    game: str | list[str] | None = None
    """Learning starts afresh in each game. A list, such as `[session, block]`, if it takes
    several columns to name one. By default a participant plays one game."""
    trial: str | None = None
    """Orders the trials of a game. By default they are in the file's order."""
    choice: str
    """The chosen option, as one of `options`."""
    reward: str | None = None
    """What the chosen option paid."""
    rewards: list[str] | None = None
    """What every option paid or would have paid: one column each, in the order of `options`."""
    response_time: str | None = None
    """From the options' onset to the choice, for models that predict it."""
    available: list[str] | None = Field(default=None, min_length=1)
    """Columns whose cells name the options on offer. By default all are."""
    gaze: list[str] | None = None
    """Gaze on each option before the choice: one column each, in the order of `options`."""
    feedback_gaze: str | None = None
    """Time spent looking at the outcome."""
    fixation_count: str | None = None
    """Number of fixations on options before the choice."""
    chosen_rank: str | None = None
    """Rank of the chosen option's true mean; 1 is the best."""


class Side(Section):
    """One place on the screen. Give the same keys for every side."""

    option: str
    """The column that names the option shown here. An empty cell means none."""
    gaze: str | None = None
    """The column of gaze on this side before the choice."""
    reward: str | None = None
    """The column of what this side paid or would have paid."""
    choice: str | None = None
    """The code for choosing this side, if the choice column holds sides and not options."""


class BanditData(DataSource):
    """A table with one row per trial."""

    columns: Columns
    """Which of your columns holds what."""
    missed: list[str] = Field(default=[])
    """Codes in the choice column for no response. An empty cell is always one."""
    feedback: Literal["chosen", "all"] = "chosen"
    """Whether participants saw the chosen option's reward, or all those in `columns.rewards`."""
    gaze_unit: Literal["seconds", "milliseconds", "shares"] | None = None
    """Of `columns.gaze`. Needed only where the numbers leave it in doubt."""
    feedback_gaze_unit: Literal["seconds", "milliseconds"] | None = None
    """Of `columns.feedback_gaze`. By default `gaze_unit`, if that is a unit of time."""
    time_unit: Literal["seconds", "milliseconds"] | None = None
    """Of `columns.response_time`. By default seconds, unless the median is 60 or more."""
    response_time_range: TimeRange = None
    """Models of response time score only the trials between these times, in seconds, and learn from
    all. By default they leave out those over 20 times as slow as the participant's median."""
    fixations: Fixations | None = None
    """A table of fixations to compute gaze from, instead of the gaze columns."""
    sides: dict[str, Side] = Field(default={}, max_length=100)
    """Where options change places: what was recorded for each side, such as `left` and `right`."""

    def by_side(self, key: str) -> list[str]:
        """What the sides give for one of their keys."""
        return [value for side in self.sides.values() if (value := getattr(side, key)) is not None]

    @model_validator(mode="after")
    def _sides_agree(self) -> Self:
        for key in Side.model_fields:
            if (given := self.by_side(key)) and len(set(map(label_key, given))) < len(self.sides):
                raise ValueError(f"every side needs a `{key}` of its own, if one has it")
        for key, role in {"gaze": "gaze", "reward": "rewards"}.items():
            if self.by_side(key) and getattr(self.columns, role):
                raise ValueError(f"give `columns.{role}` or each side's `{key}`, not both")
        if set(map(label_key, self.missed)) & set(map(label_key, self.by_side("choice"))):
            raise ValueError("a side's `choice` is also among the codes in `missed`")
        return self

    @model_validator(mode="after")
    def _columns_suffice(self) -> Self:
        columns, fixations = self.columns, self.fixations
        gaze, rewards = (
            columns.gaze or self.by_side("gaze"),
            columns.rewards or self.by_side("reward"),
        )
        if not (columns.reward or rewards):
            raise ValueError("`columns` needs `reward`, or `rewards` with one column per option")
        for names in (columns.gaze, columns.rewards, columns.available):
            if names and len(set(names)) < len(names):
                raise ValueError(f"[{', '.join(names)}] names a column twice")
        if self.feedback == "all" and not rewards:
            raise ValueError("`feedback: all` needs `columns.rewards`, one column per option")
        if fixations and not (fixations.choice_stage or fixations.feedback_stage):
            raise ValueError("give `fixations.choice_stage`, `fixations.feedback_stage` or both")
        if fixations and fixations.choice_stage and (gaze or columns.fixation_count):
            raise ValueError("take gaze from `fixations.choice_stage` or from `columns`, not both")
        if fixations and fixations.feedback_stage and columns.feedback_gaze:
            raise ValueError("give `fixations.feedback_stage` or `columns.feedback_gaze`, not both")
        return self

    @property
    def has_gaze(self) -> bool:
        stage = self.fixations and self.fixations.choice_stage
        return bool(self.columns.gaze or self.by_side("gaze") or stage)

    @property
    def has_feedback_gaze(self) -> bool:
        stage = self.fixations and self.fixations.feedback_stage
        return bool(self.columns.feedback_gaze or stage)

    def anchored(self, folder: Path) -> Self:
        fixations = self.fixations and self.fixations.anchored(folder)
        return super().anchored(folder).model_copy(update={"fixations": fixations})

    def sources(self) -> list[TableSource]:
        return super().sources() + ([self.fixations] if self.fixations else [])


class Exclusions(Section):
    """Who is left out. The report counts what each rule removed."""

    participants: list[str] = Field(default=[])
    """IDs to leave out, as the table spells them."""
    max_missed: float | None = Field(default=None, ge=0, le=1)
    """Leave out those who missed more than this share of trials."""
    min_gaze_coverage: float | None = Field(default=None, ge=0, le=1)
    """Leave out those who looked at an option in less than this share of trials."""
    per: Literal["participant", "game"] = "participant"
    """Whether the two shares are judged for whole participants or for each game."""


class TrialSettings(RewardSettings):
    """Everything that decides a study's trials."""

    data: BanditData
    """The table of trials."""
    options: list[str] = Field(min_length=2, max_length=MAX_OPTIONS)
    """The options' labels, as they appear in the choice column."""
    option_means: list[float] | ByColumn | None = None
    """The options' true means, as a list or by a column. They give the chosen option's rank."""
    exclude: Exclusions = Exclusions()
    """Rules that leave out participants or games."""

    @model_validator(mode="after")
    def _agrees_with_options(self) -> Self:
        if set(map(label_key, self.options)) & set(map(label_key, self.data.sides)):
            raise ValueError("a side in `data.sides` has the name of an option. Rename the side")
        missed = [] if self.data.by_side("choice") else self.data.missed
        labels = [label_key(label) for label in [*self.options, *set(missed)]]
        if any(labels.count(label) > 1 for label in labels[: len(self.options)]):
            raise ValueError("a label appears twice among `options` and `data.missed`")
        per_option: dict[str, object] = {
            "data.columns.gaze": self.data.columns.gaze,
            "data.columns.rewards": self.data.columns.rewards,
        }
        for key in ("reward_variance", "option_means"):
            per_option[key] = setting = getattr(self, key)
            if isinstance(setting, ByColumn):
                per_option |= {f"{key}.values.{k}": v for k, v in setting.values.items()}
        for key, entries in per_option.items():
            if isinstance(entries, list) and len(entries) != len(self.options):
                raise ValueError(
                    f"`{key}` needs one entry for each of the {len(self.options)} options, and "
                    f"has {len(entries)}"
                )
        for key in ("gaze", "rewards"):
            listed = getattr(self.data.columns, key)
            if listed and (ordered := in_option_order(listed, self.options)) not in (None, listed):
                raise ValueError(
                    f"`data.columns.{key}` must follow the order of `options`, "
                    f"[{', '.join(self.options)}], but its names give another. Write "
                    f"[{', '.join(ordered or [])}]. If the names mislead, give the columns "
                    "others under `data.covariates`"
                )
        if self.exclude.min_gaze_coverage is not None and not self.data.has_gaze:
            raise ValueError("`exclude.min_gaze_coverage` needs gaze before the choice in `data`")
        return self
