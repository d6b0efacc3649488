"""The columns that are known only with or after a trial's choice. A model of choices may not read
them: it would predict a choice from its own outcome, and simulated players would get the recorded
outcomes whatever they chose."""

from gazefit.config.expressions import parse_expression
from gazefit.data.config import BanditData
from gazefit.data.trials import Trials
from gazefit.data.value_config import ValueTable
from gazefit.reading.evaluation import as_name
from gazefit.reading.labels import column_key
from gazefit.study.modelled import ModelledStudy


def outcome_columns(study: ModelledStudy, trials: Trials) -> set[str]:
    """With those that they are computed from, and those computed from them. One that is constant
    within games says nothing of a single trial."""

    def key(name: str) -> str:
        return column_key(as_name(name))

    data, reads = study.data, {}
    for name, text in getattr(data, "compute", {}).items():
        reads[key(name)] = set(map(key, parse_expression(text, allow_text=True).names))
    if isinstance(data, BanditData):
        columns = data.columns
        named = [columns.choice, columns.reward, columns.feedback_gaze, columns.chosen_rank]
        named += [columns.response_time]
        named += [*(columns.rewards or []), *(side.reward for side in (data.sides or {}).values())]
    elif isinstance(data, ValueTable) and data.columns:
        named = [data.columns.choice, data.columns.response_time]
    else:
        named = ["choice", "chosen_rank", "response_time"]
        named += [f"reward_{k + 1}" for k in range(len(trials.options))]
    later = {key(name) for name in named if name}
    sources = set(later)
    for _ in reads:
        later.update([name for name, read in reads.items() if read & later])
        sources.update(*[reads[name] for name in sources & reads.keys()])
    found = [column for column in trials.covariates if key(column) in later | sources]
    by_game = trials.covariates[found].groupby(trials.game)
    return {column for column in found if by_game[column].nunique().max() > 1}
