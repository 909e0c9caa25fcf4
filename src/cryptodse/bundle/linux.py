"""A bundle's folder `linux`: the driver as a module, its node of the device tree, and a library."""

from dataclasses import replace

from cryptodse.bundle.naming import DEFAULT_NAME
from cryptodse.bundle.render import render
from cryptodse.couplings.dma.coupling import COMPLETION
from cryptodse.cpus.choice import host_of
from cryptodse.interfaces.design import Design, Engine, Sources
from cryptodse.linux import driver_sources
from cryptodse.linux.names import MODULE, registered_name
from cryptodse.linux.source import SERIES
from cryptodse.linux.user_process import ioctl_library

# The C API is written for other warnings than the kernel's.
_LENIENT = "-Wno-declaration-after-statement -Wno-unused -Wno-undef -Wno-vla"


def linux_files(design: Design, prefix: str, *, is_measured_with_linux: bool) -> Sources:
    """Empty if the driver serves none of the design's engines."""
    if not is_measured_with_linux:
        design = replace(design, engines=tuple(map(_sleeping, design.engines)))
    if not (served := driver_sources.served_engines(design)):
        return {}
    module = MODULE if prefix == DEFAULT_NAME else prefix
    driver = driver_sources.design_half(design) | driver_sources.kernel_half(design)
    library = ioctl_library(design, module)
    held = (
        each
        for engine in served.values()
        for each in driver_sources.served_algorithms(engine).values()
    )
    names = dict.fromkeys(name.name for name in map(registered_name, held) if name)
    objects = (
        f"{module}-y += {name.removesuffix('.c')}.o\n" for name in driver if name.endswith(".c")
    )
    flags = " ".join(
        ["-I$(src)", *driver_sources.DRIVER_FLAGS, *driver_sources.PORT_FLAGS, _LENIENT]
    ).replace('"', '\\"')
    readme = render(
        "linux.md", module=module, series=SERIES, names=[*names], design=design, cpu=host_of(design)
    )
    files = {
        "README.md": readme,
        f"{module}.dtsi": driver_sources.device_tree_node(max(served) + 1, module),
        "driver/Kbuild": "".join([f"obj-m := {module}.o\nccflags-y := {flags}\n", *objects]),
        **{f"driver/{name}": text for name, text in driver.items()},
        **{f"library/{name}": text for name, text in library.items()},
    }
    return {f"linux/{name}": text for name, text in files.items()}


def _sleeping(engine: Engine) -> Engine:
    """As a design under Linux does by default."""
    if COMPLETION not in engine.params:
        return engine
    return replace(engine, params=engine.params.updated({COMPLETION: "interrupt"}))
