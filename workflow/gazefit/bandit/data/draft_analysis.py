"""The part of a drafted study that says what to fit."""

from gazefit.bandit.trials import Trials

_ENDING = """
# These three are estimated from the rewards unless you state them.
# reward_variance: 10  # of rewards around an option's mean; or a list by option
# initial_value: 0  # what options are worth before any reward
# reward_scale: 1  # priors speak of rewards divided by this

# exclude: {participants: [], max_missed: 0.2}

unit: participant  # or game: what gets its own parameters
seed: 1
models: [KF-SM, KF-UCB, KFL-SM, KFL-UCB]  # `gazefit models` lists them all
"""


def draft_analysis(trials: Trials | None) -> str:
    """`trials` is None if the draft cannot read them yet."""
    return _ENDING
