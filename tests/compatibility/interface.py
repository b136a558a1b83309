"""What programs can rely on of the command line and the settings, as plain data."""

import json
from enum import Enum

from typer.main import get_command

from burnish._cli.main import app
from burnish._core.settings.schema import Settings


def commands():
    """For each command, its arguments by position and its options by each of their names."""
    group = get_command(app)
    return {"": _parameters(group)} | {
        name: _parameters(command) for name, command in group.commands.items()
    }


def _parameters(command):
    arguments = [each for each in command.params if each.param_type_name == "argument"]
    found = {f"argument {at}": _parameter(each) for at, each in enumerate(arguments, 1)}
    for option in command.params:
        if option not in arguments:
            found |= dict.fromkeys([*option.opts, *option.secondary_opts], _parameter(option))
    return found


def _parameter(parameter):
    annotation = parameter.type_descriptor.annotation
    is_choice = isinstance(annotation, type) and issubclass(annotation, Enum)
    return {
        "flag": getattr(parameter, "is_flag", False),
        "required": parameter.required,
        "repeats": parameter.multiple or parameter.nargs != 1,
        "choices": [each.value for each in annotation] if is_choice else [],
        "default": json.loads(json.dumps(parameter.default)),
    }


def settings_choices():
    """The values that each setting with a fixed list of them can take."""
    schema = Settings.model_json_schema()
    found = {}
    for table, reference in schema["properties"].items():
        section = schema["$defs"].get(reference.get("$ref", "").rpartition("/")[2], {})
        for key, field in section.get("properties", {}).items():
            if "enum" in field:
                found[f"{table}.{key}"] = field["enum"]
    return found
