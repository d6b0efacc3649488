"""Reading YAML as users mean it, and explaining what is wrong with it."""

import re
import typing
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml
from pydantic import BaseModel, ValidationError

from gazefit.errors import GazefitError, suggest

MAX_BYTES = 1_000_000
MAX_VALUES = 200_000


class _Decimal(float):
    """A number that keeps its spelling where a label is wanted: participant 1.10 is not 1.1."""

    written: str

    def __str__(self) -> str:
        return self.written


def _decimal(loader: yaml.SafeLoader, node: yaml.ScalarNode) -> _Decimal:
    number = _Decimal(loader.construct_yaml_float(node))
    number.written = node.value
    return number


class _Loader(yaml.SafeLoader):
    """Reads `007`, `1:30`, `no` and dates as text and `1e-3` as a number. Refuses repeated keys."""

    yaml_implicit_resolvers: dict = {}

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict:
        seen = set()
        for key, _ in node.value:
            if isinstance(key, yaml.ScalarNode):
                if key.value in seen:
                    problem = f"the key '{key.value}' appears twice"
                    raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
                seen.add(key.value)
                if key.value != "<<":
                    key.tag = "tag:yaml.org,2002:str"
        return {str(key): value for key, value in super().construct_mapping(node, deep).items()}


for _tag, _pattern in {
    "null": r"~|null|Null|NULL|",
    "merge": r"<<",
    "int": r"0|-?[1-9][0-9]{0,99}",
    "float": r"-?((0|[1-9]\d*)(\.\d*)?|\.\d+)([eE][-+]?\d+)?",
}.items():
    _Loader.add_implicit_resolver(f"tag:yaml.org,2002:{_tag}", re.compile(f"({_pattern})$"), None)
_Loader.add_constructor("tag:yaml.org,2002:float", _decimal)


def read_yaml(path: Path) -> dict[str, Any]:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise GazefitError(f"{path} is too large for a YAML file of settings.")
        content = yaml.load(path.read_bytes(), _Loader)
        if any(count > MAX_VALUES for count, _ in enumerate(_values(content))):
            raise GazefitError(f"{path} holds more than {MAX_VALUES:,} values.")
    except OSError as error:
        raise GazefitError(f"Cannot read {path}: {error.strerror}.") from None
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise GazefitError(f"{path}{line}: {error.problem}.") from None
    except yaml.YAMLError, RecursionError:
        raise GazefitError(f"{path} is not YAML text in UTF-8.") from None
    if not isinstance(content, dict):
        raise GazefitError(f"{path} should hold `key: value` lines, such as `task: bandit`.")
    return content


def _values(content: Any) -> Iterator[Any]:
    yield content
    if isinstance(content, dict | list):
        for child in content.values() if isinstance(content, dict) else content:
            yield from _values(child)


def validated[Model: BaseModel](
    model: type[Model], content: Any, path: Path | str, under: str = ""
) -> Model:
    """`content` as `model`, or one paragraph that names the file and each key at fault."""
    try:
        return model.model_validate(content)
    except ValidationError as error:
        problems = error.errors()
    # A misspelt key explains the missing one, so it goes first and alone.
    unknown = [problem for problem in problems if problem["type"] == "extra_forbidden"]
    by_key: dict[str, str] = {}
    for problem in unknown or problems:
        keys = _written_keys(content, problem["loc"], problem["type"] == "missing")
        key = ".".join([under, *keys] if under else keys)
        if problem["type"] == "extra_forbidden":
            hint = suggest(keys[-1], _known_keys(model, keys[:-1]))
            if keys[-1].endswith(")"):
                hint = (
                    'Inside braces, put quotes around anything with a comma, as in "normal(0, 1)".'
                )
            sentence = f"Unknown key `{key}`. {hint}"
        elif problem["type"] == "missing":
            sentence = f"The key `{key}` is missing."
        else:
            reason = problem["msg"].removeprefix("Value error, ").rstrip(".")
            reason = re.sub(r"a valid dictionary.*", "a mapping of keys", reason)
            sentence = f"{f'`{key}`: ' if key else ''}{reason}{'' if reason[-1] == '?' else '.'}"
        by_key.setdefault(key, sentence)
    raise GazefitError(f"{path}: {' '.join(list(by_key.values())[:4])}")


def _written_keys(content: Any, location: tuple, missing: bool) -> list[str]:
    """An error's location without the names that pydantic gives to a union's members."""
    keys = []
    for position, part in enumerate(location):
        in_list = isinstance(content, list) and isinstance(part, int)
        if in_list or (isinstance(content, dict) and part in content):
            keys.append(str(part + 1 if in_list else part))
            content = content[part]
        elif missing and position == len(location) - 1:
            keys.append(str(part))
    return keys


def _known_keys(annotation: Any, keys: list[str]) -> list[str]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        fields = annotation.model_fields
        if not keys:
            return list(fields)
        return _known_keys(fields[keys[0]].annotation, keys[1:]) if keys[0] in fields else []
    inner = keys[1:] if typing.get_origin(annotation) in (dict, list) else keys
    return [key for member in typing.get_args(annotation) for key in _known_keys(member, inner)]
