"""The files of a bundle."""

from cryptodse.bundle.render import render
from cryptodse.bundle.user_drivers import user_drivers
from cryptodse.bundle.wrapper import TOP, GenerateTop
from cryptodse.config.point import Point
from cryptodse.firmware.build_commands import build_commands
from cryptodse.firmware.sources import api_sources, guest_sources, isa_of
from cryptodse.interfaces import memory_map
from cryptodse.interfaces.core import COMMAND
from cryptodse.results.labels import value_text
from cryptodse.soc.cpu import FIX
from cryptodse.stages.stage import Artifact
from cryptodse.toolchain.tools import Toolchain

README = "README.md"


def bundle_name(point: Point) -> str:
    engines = (each for each in point.design.engines if each.coupling.has_hardware)
    return "_".join(str(each).replace(" ", "_").replace("-", "_") for each in engines)


def bundle_files(
    point: Point, plan: GenerateTop, inner: Artifact, top: Artifact, tools: Toolchain
) -> dict[str, str | bytes]:
    design = point.design
    rtl = {
        f"rtl/{each.facts['top']}.v": (each.folder / "design.v").read_text()
        for each in (inner, top)
    }
    software = {f"sw/{name}": text for name, text in api_sources(design).items()}
    drivers = user_drivers(design, tools)
    guest = {f"guest/{name}": text for name, text in guest_sources(design).items()}
    params = {
        k: value_text(v)
        for k, v in point.params.items()
        if not k.startswith(("workload.", "synthesis."))
    }
    values = {
        "name": bundle_name(point),
        "top": TOP,
        "inner": inner.facts["top"],
        "ports": top.facts["ports"],
        "paths": top.facts["paths"],
        "plan": plan,
        "design": design,
        "params": params,
        "tools": tools.versions(),
        "isa": isa_of(design),
        "build": build_commands(design),
        "command": COMMAND,
        "memory": memory_map,
        "fix": FIX,
        "rtl": [*rtl],
        "software": [*software],
        "drivers": drivers,
    }
    return {
        README: render("README.md", **values),
        f"{bundle_name(point)}.core": render("fusesoc.core", **values),
        **rtl,
        **software,
        **{name: contents for each in drivers for name, contents in each.files.items()},
        **guest,
    }
