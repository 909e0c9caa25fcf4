"""The files of a bundle."""

from cryptodse.bundle import third_party
from cryptodse.bundle.ipxact import component_xml
from cryptodse.bundle.linux import linux_files
from cryptodse.bundle.naming import DEFAULT_NAME, SYMBOLS_HEADER, renamed
from cryptodse.bundle.render import render
from cryptodse.bundle.symbols import driver_symbols
from cryptodse.bundle.user_drivers import user_drivers
from cryptodse.bundle.wrapper import NOISE_SOURCE, TOP, GenerateTop
from cryptodse.cpus.choice import host_of
from cryptodse.firmware.build_commands import build_commands
from cryptodse.firmware.sources import api_sources, guest_sources, isa_of
from cryptodse.gateware.bus import axi_bursts
from cryptodse.interfaces import memory_map, xif
from cryptodse.interfaces.core import COMMAND
from cryptodse.interfaces.design import BUS
from cryptodse.interfaces.system import ENTROPY
from cryptodse.points.point import Point
from cryptodse.resources import RTL
from cryptodse.results.settings import value_text
from cryptodse.stages.stage import Artifact
from cryptodse.toolchain.tools import Toolchain

README = "README.md"


def bundle_name(point: Point, prefix: str) -> str:
    engines = (each for each in point.design.engines if each.coupling.has_hardware)
    name = "_".join(str(each).replace(" ", "_").replace("-", "_") for each in engines)
    return name if prefix == DEFAULT_NAME else f"{prefix}_{name}"


def bundle_files(
    point: Point,
    plan: GenerateTop,
    inner: Artifact,
    top: Artifact,
    tools: Toolchain,
    prefix: str,
    clock_mhz: float,
) -> dict[str, str | bytes]:
    name, ports = bundle_name(point, prefix), top.facts["ports"]
    design = point.design
    rtl = {
        f"rtl/{each.facts['top']}.v": (each.folder / "design.v").read_text()
        for each in (inner, top)
    }
    stand_in = {}
    if design.has_noise_source:
        rtl[f"rtl/{NOISE_SOURCE}"] = (RTL / NOISE_SOURCE).read_text(encoding="utf-8")
        model = (RTL / "cdse_noise_model.v").read_text(encoding="utf-8")
        stand_in[f"sim/{NOISE_SOURCE}"] = render("noise_stand_in.v", model=model)
    software = {f"sw/{name}": text for name, text in api_sources(design).items()}
    drivers = user_drivers(design, tools)
    guest = {f"guest/{name}": text for name, text in guest_sources(design).items()}
    linux = linux_files(design, prefix, is_measured_with_linux=point.layout.runs_linux)
    params = {
        k: value_text(v)
        for k, v in point.params.items()
        if not k.startswith(("workload.", "synthesis.", ENTROPY.key))
    }
    if BUS.key in params:
        params[BUS.key] = plan.bus
    cpu = host_of(design).cpu
    needs_cpu_patch = design.offloads_instructions and plan.xif == cpu.name
    values = {
        "name": name,
        "top": TOP,
        "inner": inner.facts["top"],
        "ports": ports,
        "paths": top.facts["paths"],
        "plan": plan,
        "design": design,
        "params": params,
        "tools": tools.versions(),
        "isa": isa_of(design),
        "build": build_commands(design),
        "command": COMMAND,
        "memory": memory_map,
        "bursts": axi_bursts,
        "id_bits": xif.ID_BITS,
        "needs_cpu_patch": needs_cpu_patch,
        "cpu": cpu,
        "clock_mhz": clock_mhz,
        "symbols_header": None if prefix == DEFAULT_NAME else SYMBOLS_HEADER,
        "rtl": [*rtl],
        "stand_in": [*stand_in],
        "software": [*software],
        "drivers": drivers,
        "has_linux": bool(linux),
    }
    users_files = {path: contents for each in drivers for path, contents in each.files.items()}
    version = tools.versions()["cryptodse"]
    files = {
        README: render("README.md", **values),
        f"{name}.core": render("fusesoc.core", **values),
        f"{name}.xml": component_xml(plan, name=name, version=version, ports=ports, rtl=[*rtl]),
        f"{TOP}.sdc": render("constraints.sdc", **values),
        **rtl,
        **stand_in,
        **software,
        **users_files,
        **guest,
        **third_party.amaranth_licence(),
    }
    if needs_cpu_patch:
        files |= cpu.bundle_files()
    if prefix != DEFAULT_NAME:
        symbols = driver_symbols(design, tools)
        files = renamed(files, prefix, symbols=symbols, users_files=users_files)
    return {**files, **linux}  # a module is a program of its own, and keeps our C names
