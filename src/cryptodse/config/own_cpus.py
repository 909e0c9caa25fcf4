"""Read the `cpus` that a config defines."""

import importlib.util
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import get_args

from cryptodse.config.document import ConfigEntry, Section
from cryptodse.config.fields import IDENTIFIER, Fields, word
from cryptodse.config.own_algorithms import NAME
from cryptodse.config.own_rtl import read_parameter, read_rtl
from cryptodse.cpus.choice import CPUS
from cryptodse.interfaces.params import Params
from cryptodse.user.cpu import OwnCpu, PrepareOwnCpu
from cryptodse.user.cpu_ports import RVFI, CpuBus, signals_of
from cryptodse.user.read_rtl import ReadRtl
from cryptodse.user.rtl import Port, Role

PREFIX = "cpus."
_ISA = r"rv32ima?c?(_z[a-z0-9]+)*"
_PATTERN = r"[\w?]*\*[\w?]*"
_PATHS = ("sources", "includes", "exclude")


def read_cpus(section: Section) -> list[OwnCpu]:
    first_entries = {key.split(".")[1]: given for key, given in reversed(section.items())}
    for name, given in first_entries.items():
        if not re.fullmatch(NAME, name):
            raise given.error("a CPU's name is lower-case letters and digits, joined by - or _")
        if name in (each.name for each in CPUS):
            raise given.error(f"{name} is built in; give yours another name")
    return [_read_cpu(name, section) for name in reversed(first_entries)]


def _read_cpu(name: str, section: Section) -> OwnCpu:
    prefix = f"{PREFIX}{name}."
    if package := section.get(f"{prefix}package"):
        paths = {key: section[key] for each in _PATHS if (key := prefix + each) in section}
        section = section | {k: replace(v, folder=_folder_of(package)) for k, v in paths.items()}
    fields = Fields(section, prefix)
    fields.get("package")
    bus: CpuBus = fields.choice("bus", *get_args(CpuBus), required="obi, wishbone or axi")
    in_words = bus == "wishbone" and fields.choice("word_addresses", False, True)
    ports = [
        Port(Role("clock", "input"), "clk", place=fields.place),
        Port(Role("reset", "input"), "rst", place=fields.place),
        *_group(fields, "data", signals_of(bus, writes=True, word_addresses=in_words)),
        *_group(fields, "rvfi", RVFI),
    ]
    if fields.get("fetch_port"):
        ports += _group(fields, "fetch", signals_of(bus, writes=False, word_addresses=in_words))
    parameters = {}
    for key, given in fields.under("parameters").items():
        if given.values[1:]:
            raise given.error("takes one value; define a second CPU for another")
        parameters[key] = read_parameter(key, given).default
    reading = ReadRtl(replace(read_rtl(name, fields, ports), section="cpus"), Params(parameters))
    cpu = OwnCpu(
        PrepareOwnCpu(reading, bus, in_words),
        word(fields.need("isa", "such as rv32imc"), _ISA, "rv32im, with a, c or _z extensions"),
        fields.choice("misaligned", False, True),
        fields.integer("start_offset", range(1 << 12), default=0),
        fields.file("cache_hooks"),
        fields.fingerprint("read_seconds", "package"),
    )
    fields.finish()
    return cpu


def _folder_of(given: ConfigEntry) -> Path:
    """Finding a package at the top level runs none of its code."""
    name = word(given, rf"{IDENTIFIER}(-\w+)*", "a Python package's name").replace("-", "_")
    found = importlib.util.find_spec(name)
    if found is None or not found.submodule_search_locations:
        raise given.error(f"no Python package {name} is installed")
    return Path(next(iter(found.submodule_search_locations)))


def _group(fields: Fields, group: str, signals: Sequence[Role]) -> Iterator[Port]:
    """In a pattern, `*` stands for a signal's name, and `?` for the i or o of its direction."""
    given = fields.get(f"{group}_port")
    what = "a pattern with one * for each signal's name, such as mem_*"
    pattern = word(given, _PATTERN, what) if given else f"{group}_*"
    for signal in signals:
        # Wishbone tells its two DAT signals apart by that letter alone.
        spelt = re.sub(r"^dat_[rw]$", "dat", signal.name) if "?" in pattern else signal.name
        name = pattern.replace("*", spelt).replace("?", signal.direction[0])
        role = replace(signal, name=f"{group}_{signal.name}")
        place = given.place if given else fields.place
        yield Port(role, name, place=place, may_be_absent=not role.required)
