"""Writes the lists of commands and settings in docs/ from the code. A test holds them to it."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal, NamedTuple, get_args, get_origin

from typer.main import get_command

from burnish._cli.main import app
from burnish._core.settings.schema import Settings, project_may_set
from burnish._core.settings.section import Section

DOCS = Path(__file__).resolve().parents[1] / "docs"

_GENERATED = re.compile(r"(<!-- from scripts/reference\.py -->\n).*(<!-- end -->)", re.DOTALL)
# The page describes these once, for all commands.
_COMMON = {"--project", "--help"}
# An option that is the same in this many commands is described once too.
_SHARED_FROM = 3


class _Entry(NamedTuple):
    name: str
    meaning: str


def current_pages() -> dict[Path, str]:
    lists = {"commands.md": _commands(), "settings.md": _settings()}
    return {DOCS / name: _with_list(DOCS / name, lines) for name, lines in lists.items()}


def _with_list(page: Path, lines: Iterator[str]) -> str:
    generated = "\n".join(lines)
    text = page.read_text(encoding="utf-8")
    return _GENERATED.sub(lambda marks: f"{marks[1]}{generated}\n{marks[2]}", text)


def _commands() -> Iterator[str]:
    group: Any = get_command(app)
    uses = Counter(_option(each) for one in group.commands.values() for each in _options_of(one))
    shared = [option for option, count in uses.items() if count >= _SHARED_FROM]
    yield from ("Several commands share these options:", "", *map(_item, shared), "")
    for name, command in group.commands.items():
        arguments = [each for each in command.params if each.param_type_name == "argument"]
        options = [*map(_option, _options_of(command))]
        usage = " ".join(["burnish", name, *map(_usage, arguments)])
        taken = [f"`{each.opts[0]}`" for each in _options_of(command) if _option(each) in shared]
        also = f" It takes {', '.join(taken)}." if taken else ""
        yield from (f"### `{usage}`", "", " ".join(command.help.split()) + also, "")
        own = [_Entry(f"`{argument.metavar}`", argument.help) for argument in arguments]
        if own := own + [option for option in options if option not in shared]:
            yield from (*map(_item, own), "")


def _options_of(command: Any) -> list[Any]:
    options = [each for each in command.params if each.param_type_name == "option"]
    return [each for each in options if not each.hidden and each.opts[0] not in _COMMON]


def _usage(argument: Any) -> str:
    name = argument.metavar + ("" if argument.nargs == 1 else "...")
    return str(name) if argument.required else f"[{name}]"


def _option(option: Any) -> _Entry:
    # An option with no name for its value takes one of an enumeration.
    choices = option.type_descriptor.annotation
    value = "" if option.is_flag else option.metavar or "|".join(choices)
    has_default = not option.is_flag and option.default is not None
    default = f" Default: `{option.default}`." if has_default else ""
    forms = [f"{option.opts[0]} {value}".strip(), *option.secondary_opts]
    return _Entry(", ".join(f"`{form}`" for form in forms), option.help + default)


def _settings() -> Iterator[str]:
    for table, field in Settings.model_fields.items():
        if isinstance(field.default, Section):
            owner = "" if project_may_set(table) else " (yours alone)"
            yield from (f"### `[{table}]`{owner}", "")
            yield from (*map(_item, _settings_of(table, type(field.default))), "")


def _settings_of(table: str, section: type[Section]) -> Iterator[_Entry]:
    for key, field in section.model_fields.items():
        meaning = field.description or ""
        if get_origin(field.annotation) is Literal:
            meaning += f" One of {', '.join(f'`{each}`' for each in get_args(field.annotation))}."
        if project_may_set(table) and not project_may_set(f"{table}.{key}"):
            meaning += " Yours alone."
        default = "" if field.default is None else f" (`{_toml(field.default)}`)"
        yield _Entry(f"`{key}`{default}", meaning)


def _toml(value: object) -> str:
    if isinstance(value, Section):
        return "{ " + ", ".join(f"{key} = {_toml(inner)}" for key, inner in value) + " }"
    return json.dumps(value)


def _item(entry: _Entry) -> str:
    return f"- {entry.name}: {' '.join(entry.meaning.split())}"


if __name__ == "__main__":
    for page, text in current_pages().items():
        page.write_text(text, encoding="utf-8")
