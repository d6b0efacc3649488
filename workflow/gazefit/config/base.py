"""The parts of a study file that both tasks share."""

import re
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field


class Section(BaseModel):
    """A mapping in a study file. Attribute docstrings become the config reference."""

    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        use_attribute_docstrings=True,
        coerce_numbers_to_str=True,
        allow_inf_nan=False,
    )


def check_name(name: str) -> str:
    if not re.fullmatch(r"\w([\w .+-]{0,78}[\w+])?", name):
        raise ValueError(
            f"'{name}' cannot name a file: use up to 80 letters, digits, spaces and . _ + -, "
            "starting with a letter or digit"
        )
    return name


def safe_name(text: str) -> str:
    """The nearest thing to `text` that passes `check_name`."""
    return re.sub(r"[^\w+-]+", "_", text)[:80].strip("_+-") or "study"


Name = Annotated[str, AfterValidator(check_name)]


class Sampling(Section):
    """The first attempt at each fit. One that fails its checks draws more, or starts again."""

    chains: int = Field(default=4, ge=2, le=64)
    """Number of chains."""
    draws: int = Field(default=500, ge=20, le=100_000)
    """Draws kept from each chain; up to 16 times as many if the checks need them."""
    warmup: int | None = Field(default=None, ge=20, le=100_000)
    """Warm-up iterations of each chain; by default 75 or 150 after pilot runs, and 300 without."""
    target_accept: float = Field(default=0.85, gt=0, lt=1)
    """Target acceptance rate; higher is slower and avoids divergences."""
    retries: int = Field(default=4, ge=0, le=6)
    """Most fresh starts of a fit that fails its checks. With 0 it draws no more either."""


class Inference(Section):
    """How a study's models are fitted."""

    seed: int = Field(default=1, ge=0)
    """Every random number derives from this and the name of the job."""
    engine: Literal["auto", "compiled", "stanli"] = "auto"
    """What evaluates Stan programs. `auto` compiles, if CmdStan is found, all but models of choice
    in studies too small to gain from it; those run on `stanli`."""
    sampler: Literal["nutpie", "cmdstan"] = "nutpie"
    """`cmdstan` runs the same program through cmdstanpy, as a reference."""
    sampling: Sampling = Sampling()
    """Chains, draws and reruns."""


class Study(Inference):
    """What every study file may hold."""

    extends: str | None = None
    """A bundled study to start from. Mappings merge; lists and `data` are replaced."""
    title: str | None = None
    """Heading of the report; by default the study's name."""
    credit: str | None = None
    """Whose data these are, for the report."""

    def inference(self) -> dict:
        """The slice of the study that a fit depends on, as plain values."""
        return self.model_dump(mode="json", include=set(Inference.model_fields))

    def anchored(self, folder: Path) -> Self:
        """A copy whose relative paths start from `folder`."""
        raise NotImplementedError
