"""A design as its workload's process sees it: the same C API, over system calls."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from cryptodse.couplings.mailbox.firmware import forwarding
from cryptodse.cpus.choice import host_of
from cryptodse.cpus.cpu import Cpu
from cryptodse.firmware.sources import api_over
from cryptodse.interfaces.algorithm import Algorithm
from cryptodse.interfaces.c_source import defines, header
from cryptodse.interfaces.design import FIRMWARE, Coupling, Design, Engine, Primitive, Sources
from cryptodse.interfaces.params import Parameter
from cryptodse.interfaces.system import AF_ALG, IOCTL
from cryptodse.kinds.keyed.algorithm import Keyed
from cryptodse.linux import driver_sources
from cryptodse.linux.names import MODULE, KernelName, drivers_name, software_name
from cryptodse.linux.rules import KERNELS_SOFTWARE, MOST_WHOLE_BYTES
from cryptodse.resources import read_files
from cryptodse.stages.stage import Stage

_C = Path(__file__).parent / "process"


@dataclass(frozen=True)
class _InUserMode(Cpu):
    """A CPU with no CSRs, and with caches that are the kernel's concern."""

    cpu: Cpu

    takes_misaligned = False

    @property
    def title(self) -> str:  # pyright: ignore[reportIncompatibleVariableOverride]
        return f"Linux on {self.cpu.title}"

    def sources(self, isa: str, *, fixed: bool = True) -> Stage:
        return self.cpu.sources(isa, fixed=fixed)

    def start_up(self, *, offloads: bool) -> dict[str, str]:
        """`boot/init.c` passes the function that ends a job."""
        return {"without_csrs": "", "prepare": "mv s11, a0", "drain": "jr s11"}


@dataclass(frozen=True)
class _ThroughKernel(Coupling):
    """Stands for the coupling `behind` the kernel, whose calls it passes on."""

    behind: Coupling
    interface: str
    module: str = MODULE

    name = "through the kernel"

    def parameters(self, primitive: Primitive, algorithm: Algorithm) -> tuple[Parameter, ...]:
        return ()

    def hardware(self, engine: Engine, slot: int) -> None:
        return None

    def firmware(self, engine: Engine, slot: int, isa: str) -> Sources:
        plain = replace(engine, params=engine.params.updated({FIRMWARE: "portable"}))
        own = self.behind.firmware(plain, slot, isa)
        public = {name: text for name, text in own.items() if name.startswith("cdse_")}
        settings: dict[str, str | int] = {"has_queue": 0}
        if self.interface == AF_ALG:
            rows = ", ".join(self._rows(engine))
            settings |= {"kernel_algorithms": f"{{{rows}}}", "most_whole_bytes": MOST_WHOLE_BYTES}
        else:
            settings |= {"device_file": f'"/dev/{self.module}"', "slot": slot}
            public |= read_files(driver_sources.FOLDER / "port", "cdse_ioctl.h")
        way = header(defines(settings), f'#include "{self.interface}.h"\n')
        ours = read_files(_C, "forward.c", "system_calls.h", f"{self.interface}.h")
        return public | forwarding(engine) | ours | {"way.h": way}

    def _rows(self, engine: Engine) -> Iterator[str]:
        for algorithm in engine.primitive.algorithms:
            name = (drivers_name if self.behind.has_core else software_name)(algorithm)
            fields = [f'"{each}"' for each in name] if name else ["0"]
            if name and isinstance(algorithm, Keyed):
                rules = algorithm.rules
                iv_bytes = 16 if rules.iv_limits_length else rules.usual_iv_bytes
                numbers = (iv_bytes, rules.mac_bytes, rules.iv_limits_length, algorithm.can_be_cut)
                fields += [f"{each:d}" for each in numbers]
            yield f"{{{', '.join(fields)}}}"


def as_process(design: Design, interface: str) -> Design:
    """Software and `tight` stay as they are, and run in the process itself."""

    def seen(engine: Engine) -> Engine:
        if engine.params[FIRMWARE] == KERNELS_SOFTWARE:
            return replace(engine, coupling=_ThroughKernel(engine.coupling, AF_ALG))
        if engine.coupling.has_core:
            return replace(engine, coupling=_ThroughKernel(engine.coupling, interface))
        return engine

    host = replace(design.host, cpu=_InUserMode(host_of(design).cpu))
    return replace(design, engines=tuple(map(seen, design.engines)), host=host)


def ioctl_library(design: Design, module: str) -> Sources:
    """The C API of the engines that the driver serves, for any program."""
    served = driver_sources.served_engines(design)
    seen = {
        slot: replace(each, coupling=_ThroughKernel(each.coupling, IOCTL, module))
        for slot, each in served.items()
    }
    return api_over(driver_sources.with_their_helpers(seen), design.isa)


def kernels_software(design: Design, linked: Collection[str]) -> list[KernelName]:
    """What a process with these symbols may ask of the kernel's own."""
    engines = (each for each in design.engines if each.params[FIRMWARE] == KERNELS_SOFTWARE)
    algorithms = (each for engine in engines for each in engine.primitive.algorithms)
    used = (each for each in algorithms if any(name in linked for name in each.c_names))
    return [*dict.fromkeys(filter(None, map(software_name, used)))]
