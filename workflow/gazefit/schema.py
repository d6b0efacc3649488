"""The JSON Schema of study files, and the config reference that is generated from it."""

import json
import re
from collections.abc import Iterator
from typing import Any

from pydantic.json_schema import models_json_schema

from gazefit.tasks import TASKS, schema_of

Schema = dict[str, Any]
TYPE_WORDS = {"string": "text", "integer": "whole number", "boolean": "true or false"}


def study_schema() -> Schema:
    """For editors. Keys that `extends` may supply are not required."""
    models = [schema_of(task) for task in TASKS]
    references, schema = models_json_schema([(model, "validation") for model in models])
    for definition in schema["$defs"].values():
        definition.pop("required", None)
        _accept_numbers_as_text(definition)
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "A gazefit study",
        "anyOf": list(references.values()),
        **schema,
    }


def _accept_numbers_as_text(node: Any) -> None:
    """Labels such as `options: [1, 2]` are text to gazefit, and numbers to an editor."""
    if (
        isinstance(node, dict)
        and node.get("type") == "string"
        and not {"enum", "const"} & set(node)
    ):
        node["type"] = ["string", "number"]
    elif isinstance(node, dict | list):
        for child in node.values() if isinstance(node, dict) else node:
            _accept_numbers_as_text(child)


def schema_text() -> str:
    return json.dumps(study_schema(), indent=1) + "\n"


def reference_text() -> str:
    """docs/config.md."""
    lines = [
        "# Config reference",
        "",
        "Every key of a study file. `make docs` generates this page and",
        "[`study.schema.json`](../config/study.schema.json) from the code. For completion in an",
        "editor, save the schema with `gazefit schema > study.schema.json` and begin a study with",
        "`# yaml-language-server: $schema=study.schema.json`.",
    ]
    for task in TASKS:
        schema = schema_of(task).model_json_schema()
        lines += ["", f"## `task: {task}`", *_sections(schema, schema["$defs"], "", set())]
    return "\n".join(lines) + "\n"


def _sections(node: Schema, definitions: Schema, path: str, shown: set[str]) -> Iterator[str]:
    yield from ["", f"### `{path}`"] if path else []
    yield from ["", _one_line(node["description"])] if "description" in node else []
    yield from ["", "| Key | Value | Default | Meaning |", "| --- | --- | --- | --- |"]
    for key, field in node["properties"].items():
        default = field.get("default")
        shown_default = (
            ""
            if default in (None, "", []) or isinstance(default, dict)
            else f"`{json.dumps(default)}`"
        )
        needed = "required" if key in node.get("required", []) else shown_default
        meaning = _one_line(field.get("description", "")).replace("|", "\\|")
        yield f"| `{key}` | {_kind(field)} | {needed} | {meaning} |"
    for key, field in node["properties"].items():
        for name, suffix in _nested(field, ""):
            if name not in shown:
                shown.add(name)
                yield from _sections(
                    definitions[name], definitions, f"{path}.{key}{suffix}".lstrip("."), shown
                )


def _members(field: Schema) -> list[Schema]:
    members = field.get("anyOf") or field.get("oneOf") or [field]
    return [member for member in members if member.get("type") != "null"]


def _nested(field: Schema, suffix: str) -> Iterator[tuple[str, str]]:
    for member in _members(field):
        if "$ref" in member:
            yield member["$ref"].rpartition("/")[2], suffix
        elif isinstance(member.get("additionalProperties"), dict):
            yield from _nested(member["additionalProperties"], f"{suffix}.NAME")
        elif "items" in member:
            yield from _nested(member["items"], suffix)


def _kind(field: Schema) -> str:
    kinds = []
    for member in _members(field):
        if choices := member.get("enum", [member["const"]] if "const" in member else []):
            kinds += [f"`{choice}`" for choice in choices]
        else:
            kind = str(member.get("type", "object"))
            kinds.append((TYPE_WORDS | {"object": "mapping", "array": "list"}).get(kind, kind))
    return " or ".join(dict.fromkeys(kinds))


def _one_line(text: str) -> str:
    return re.sub(r"\s+", " ", text)


if __name__ == "__main__":
    print(reference_text(), end="")
