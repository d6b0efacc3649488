"""What the names of a table's columns suggest that they hold."""

import re
from collections import defaultdict
from collections.abc import Iterable

from natsort import natsorted

from gazefit.data.option_order import WORD
from gazefit.reading.labels import label_key

_AMOUNT = r"(money|points?|amount)?({})(amount|amt|points?|value)?"
# Likeliest first. Each is matched against a whole name, in lower case and without punctuation.
_NAMES = {
    "participant": r"participant subject subj sub ppt pp pid sid worker prolific(pid)? person "
    r"user id",
    "game": r"game context block run episode problem round session task (block|game)s?\w*thisn",
    "trial": r"trial trials(this)? t step round (?!block|game)\w+thisn trials?index",
    "choice": r"choice chosen(option|arm|deck)? selected(option|arm)? deck arm action option "
    r"bandit response resp (keyresp)?keys? \w*keys keypress button(pressed)? \w*clickedname",
    "reward": r"reward payoff outcome points? pay(out)? feedback "
    + _AMOUNT.format("gains?|gained|wins?|won")
    + " r",
    "loss": _AMOUNT.format("loss(es)?|lost|lose|punish(ment)?|penalty|cost"),
    "feedback_gaze": r"(feedback|outcome)(gaze|dwell|fix(ation)?)(time|duration)?(ms|s)?",
    "fixation_count": r"fix(ation)?count (n|num|numberof)fix(ations)?",
    "chosen_rank": r"(chosen|choice)rank",
    "response_time": r"rt(ms|s|sec)? (resp(onse)?|reaction|choice|decision|key\w*)(rt|time)(ms|s)? "
    "latency",
    "element": "element",
    "fixated": r"(current)?(fix(ation|ated)?)?(item|(interest)?area|aoi|roi|loc|location|side)",
    "duration": r"(current)?(fix(ation)?|event)?(dur|duration|time|ms)(ms|s)?",
    "kind_of_row": r"(exp|task|test|trial)?(phase|part|stage|section) task(name)? "
    r"(trial|event|screen|block)(type|tag|name|id)? type tag sender routine",
    "fixation_time": r"(current)?fix(ation)?(start|onset|dur|duration|time)?(ms|s)? "
    r"(gaze)?eventduration start(time(stamp)?)?(ms|ns|s)?",
    "fixation_place": r"(current)?(fix(ation)?(point)?|normpos|gaze)?x(px)? "
    r"\w*(area|areal?abel|aoi|roi) fix(item|loc|location)",
}
_COUNTER = r"(id|nr|no|num|number|n|index|idx|code|label)?\d?"
NO_RESPONSE = r"none|miss(ed|ing)?|time ?out|no[ _]?resp(onse)?|too[ _]slow|-1|-?9{2,}"
GAZE = (
    r"^(?!.*(post|feedback|outcome|count|started|stopped|\b(n|num|first|last|x|y)\b))"
    r".*(gaze|fix|dwell|look)"
)
REWARD = (
    r"^(?!.*(gaze|fix|dwell|look|mean|prob|expect|total|cum|var|time|onset|\b(p|sd|mu)\b))"
    r"(.*(reward|payoff|outcome|points|payout|\brew\b)|r$)"
)


def named(columns: Iterable[str], role: str) -> list[str]:
    plain = {column: re.sub(r"[\W_]", "", column.casefold()) for column in columns}
    patterns = [re.compile(f"({pattern}){_COUNTER}") for pattern in _NAMES[role].split()]
    found = [c for pattern in patterns for c, name in plain.items() if pattern.fullmatch(name)]
    return list(dict.fromkeys(found))


def families(columns: Iterable[str], pattern: str) -> list[dict[str, str]]:
    """Columns whose names differ in one word or number, by that. The rest must match `pattern`."""
    found: dict[tuple[int, str], dict[str, str]] = defaultdict(dict)
    for column in columns:
        words = WORD.findall(column)
        for position, word in enumerate(words):
            rest = " ".join(words[:position] + words[position + 1 :]).casefold()
            if re.search(pattern, rest):
                found[position, rest][word] = column
    return [family for family in found.values() if len(family) > 1]


def is_numbered(family: dict[str, str]) -> bool:
    return all(word.isdecimal() for word in family)


def by_option(family: dict[str, str], options: list[str]) -> list[str]:
    """The columns in the order of the options, or none if they are not one for each."""
    by_key = {label_key(word): column for word, column in family.items()}
    numbered = natsorted(word for word in family if word.isdecimal())
    if options and all(label_key(o) in by_key for o in options) and len(numbered) <= len(options):
        return [by_key[label_key(option)] for option in options]
    return [family[word] for word in numbered] if len(numbered) == len(options) else []
