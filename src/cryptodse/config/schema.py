"""The config's JSON Schema, for editors. It offers each value in its usual spelling."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from cryptodse.config import keys
from cryptodse.interfaces.design import FIRMWARE
from cryptodse.interfaces.params import Parameter
from cryptodse.linux.rules import KERNELS_SOFTWARE
from cryptodse.measure.limits import LIMITS
from cryptodse.registry import METRICS, Registry

Schema = dict[str, Any]

_TOP_ONLY = ("workload", "synthesis", "limits", "search")
_QUANTITY = {"type": "string", "pattern": "^[0-9]"}


def config_schema(registry: Registry) -> Schema:
    variants: defaultdict[str, list[Parameter]] = defaultdict(list)
    for parameter in keys.all_parameters(registry):
        variants[parameter.key].append(parameter)
    variants[FIRMWARE.key].append(replace(FIRMWARE, choices=(KERNELS_SOFTWARE,)))
    groups: defaultdict[str, Schema] = defaultdict(dict)
    for key, parameters in variants.items():
        group, _, name = key.rpartition(".")
        groups[group][name] = _values(parameters)
    plain = groups.pop("")
    groups["system"]["os"] = _mapping(groups.pop("system.os"))
    sections = {name: _mapping(members) for name, members in groups.items()}
    sections["workload"]["properties"]["program"] = {"type": "object", "required": ["sources"]}
    recorded = {"type": "string", "description": "a file that `cryptodse openssl --record` wrote"}
    sections["workload"]["properties"]["trace"] = recorded
    # A user's core brings keys and names of its own.
    sections["core"]["additionalProperties"] = True
    sections["core"]["properties"]["name"] = _one_or_many({"type": "string"})
    sections["core"]["properties"]["algorithms"]["anyOf"].append({"type": ["string", "array"]})
    sections["workload"]["properties"]["algorithm"]["anyOf"].append({"type": ["string", "array"]})
    for key in ("cpu", "isa"):  # as does a user's CPU
        sections["system"]["properties"][key]["anyOf"].append({"type": ["string", "array"]})
    engine = plain | {k: v for k, v in sections.items() if k not in (*_TOP_ONLY, "system")}
    engines = {"type": "object", "additionalProperties": {"$ref": "#/definitions/design"}}
    design = _mapping(engine | {"system": sections["system"], "engines": engines})
    one_design = {"$ref": "#/definitions/design"}
    bound = {"type": ["number", "string"]}
    limit = {"anyOf": [{"type": "string"}, _mapping({"min": bound, "max": bound})]}
    top = {
        "name": {"type": "string", "description": "names the report's folder"},
        **{name: sections[name] for name in (*_TOP_ONLY, "system")},
        "workload": _one_or_many(sections["workload"]),
        "designs": _one_or_many(one_design),
        "baseline": {
            "anyOf": [{"type": "string"}, one_design, {"type": "object", "required": ["program"]}]
        },
        "cores": {"type": "object", "additionalProperties": {"required": ["kind"]}},
        "cpus": {"type": "object", "additionalProperties": {"required": ["bus", "isa"]}},
        "published": {"type": "object", "required": ["source", "differences", "figures"]},
        "yardstick": {"enum": ["openssl"]},
        "objectives": _one_or_many({"enum": [*METRICS]}),
        "constraints": {"propertyNames": {"enum": [*METRICS]}, "additionalProperties": limit},
    }
    return {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "cryptodse config",
        **_mapping(top),
        "required": ["workload", "designs"],
        "definitions": {"design": design},
    }


def _values(variants: Sequence[Parameter]) -> Schema:
    first = variants[0]
    one: Schema
    if first.kind in ("choice", "set"):
        one = {"enum": [*dict.fromkeys(choice for each in variants for choice in each.choices)]}
    elif first.kind in ("file", "patterns"):
        one = {"type": "string"}
    else:
        low, high = min(each.minimum for each in variants), max(each.maximum for each in variants)
        one = {"anyOf": [{"type": "number", "minimum": low, "maximum": high}, _QUANTITY]}
        if first.choices:
            one["anyOf"].append({"enum": [*first.choices]})
    steers = first in (*LIMITS, *keys.SEARCH)
    return {"description": first.help, **(one if steers else _one_or_many(one))}


def _one_or_many(one: Schema) -> Schema:
    return {"anyOf": [one, {"type": "array", "items": one, "minItems": 1}]}


def _mapping(members: Schema) -> Schema:
    """Dotted keys, merges and places for anchors pass unchecked."""
    return {
        "type": "object",
        "properties": members,
        "patternProperties": {r"\.|^<<$|^x-": {}},
        "additionalProperties": False,
    }
