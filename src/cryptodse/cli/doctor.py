"""`doctor`: what is in use, and what is missing."""

import os
import platform
import sys
from collections.abc import Callable
from functools import partial
from importlib import metadata

import typer

from cryptodse.errors import UsageError
from cryptodse.linux import source
from cryptodse.toolchain import fetch, tools
from cryptodse.toolchain.folders import cache_folder, make_lockable, tools_folder
from cryptodse.toolchain.nextpnr import nextpnr_version


def doctor() -> None:
    checks: dict[str, Callable[[], object]] = {
        "python": lambda: f"{platform.python_version()}  {sys.executable}",
        "libpython": tools.libpython,
        **{need.name: partial(_describe, need) for need in tools.REQUIREMENTS},
        **{name: partial(metadata.version, name) for name in tools.LIBRARIES},
        "nextpnr": _nextpnr,
        "linux": _linux,
        "tool folder": _tool_folder,
        "cache": lambda: make_lockable(cache_folder(), "CRYPTODSE_CACHE"),
    }
    healthy = True
    for name, check in checks.items():
        try:
            print(f"{name:<25}{check()}")
        except UsageError as error:
            print(f"{name:<25}PROBLEM: {error}")
            healthy = False
    variables = ", ".join(need.variable for need in tools.REQUIREMENTS)
    print(f"\nTo use your own tools, name each program in its variable: {variables}.")
    if not healthy:
        raise typer.Exit(1)


def _describe(need: tools.Requirement) -> str:
    if not tools.is_chosen(need) and not fetch.is_fetched():
        return "missing; the first sweep or run fetches it"
    tool = tools.find_tool(need)
    return f"{tool.version}  {tool.path} ({need.variable if tools.is_chosen(need) else 'pinned'})"


def _nextpnr() -> str:
    try:
        return nextpnr_version()
    except UsageError:
        return "not installed; only synthesis.place_and_route needs it (the `route` extra)"


def _linux() -> object:
    try:
        return source.check_kernel_can_be_built()
    except UsageError as error:
        if os.environ.get(source.VARIABLE):
            raise
        return f"not ready; only system.os.kernel needs it: {error}"


def _tool_folder() -> object:
    if tools.is_installed():
        return tools_folder()
    return make_lockable(tools_folder(), "CRYPTODSE_TOOLS")
