"""Run sequences of calls on the whole chip: CPU, RAM and a design's subsystem."""

import json
import shutil
import signal
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from cryptodse.cpus.choice import CPUS, host_of
from cryptodse.cpus.packaged import CPU_FILE
from cryptodse.errors import OutOfCyclesError, StageError
from cryptodse.firmware.activity import Origin
from cryptodse.firmware.call_table import Ending
from cryptodse.firmware.image import describe_address
from cryptodse.firmware.refusals import refusal_at
from cryptodse.interfaces import memory_map
from cryptodse.interfaces.calls import CallSequence, Status
from cryptodse.interfaces.design import Design
from cryptodse.interfaces.linux_devices import FIRST_SIGNAL_CAUSE
from cryptodse.interfaces.system import ENTROPY
from cryptodse.sim.cocotb_run import ALL_ZEROS, SYSTEM_BENCH, run_cocotb
from cryptodse.sim.console import console_of, linux_stopped
from cryptodse.sim.memory_image import MemoryImage
from cryptodse.sim.memory_timing import MemoryTiming
from cryptodse.sim.model import CLOCK_HEADER, EXECUTABLE, BuildRuntime, build_model
from cryptodse.sim.ram_files import swap_words
from cryptodse.sim.testbench import DEFINES, TOP, testbench_files
from cryptodse.soc.chip import chip_parameters, cpu_sources, joined_cpus
from cryptodse.soc.verilog import GenerateSubsystem
from cryptodse.stages.stage import UNKEYED, Artifact, Facts, Stage, write_files
from cryptodse.toolchain.process import LOG_NAME
from cryptodse.toolchain.tools import Toolchain

# The second builds in half the time of the first, and runs at half its speed.
FOR_LONG_RUNS, FOR_SHORT_RUNS = "-O2", "-Og"
_SLOWEST_CYCLES_PER_SECOND = 5_000
_TRAPPED = 2  # the bit of the probe `fault`; the other is for a bus error
_TRAPS = {
    1: "instruction access fault",
    2: "illegal instruction or abort",
    3: "breakpoint",
    4: "misaligned load",
    5: "bus error on a load",
    6: "misaligned store",
    7: "bus error on a store",
    FIRST_SIGNAL_CAUSE + signal.SIGILL: "illegal instruction or abort",
    FIRST_SIGNAL_CAUSE + signal.SIGTRAP: "breakpoint",
    FIRST_SIGNAL_CAUSE + signal.SIGBUS: "misaligned access",
    FIRST_SIGNAL_CAUSE + signal.SIGSEGV: "segmentation fault",
    **{cause: text for cpu in CPUS for cause, text in cpu.traps.items()},
}


@dataclass(frozen=True)
class BuildSystem(Stage):
    """Builds a simulator of the whole chip.

    Firmware, payload and wait states are run-time inputs of this model.
    """

    kind = "model"
    outputs = (EXECUTABLE,)
    typical_seconds = 12
    runs_only_its_imports = True

    design: Design = field(metadata=UNKEYED)
    waves: bool = False
    cpu_fixed: bool = True
    watched: bool = False  # lets a bench read the engines' ports, at some cost in speed
    any_power_up: bool = False
    for_linux: bool = False
    optimisation: str = FOR_LONG_RUNS
    # Writes a `design.v` to use in place of the generated one.
    netlist: Stage | None = field(default=None, metadata=UNKEYED)

    @property
    def expected_seconds(self) -> float:
        return self.typical_seconds * host_of(self.design).cpu.slowness

    @property
    def parameters(self) -> dict[str, int]:
        memory = {
            name: getattr(memory_map, name)
            for name in ("RAM_BASE", "RAM_END", "GUEST_BASE", "GUEST_BYTES")
        }
        code = {"CODE_BYTES": len(memory_map.FOR_PROGRAMS.image)}
        retiring = {"RETIRES_AT_ONCE": host_of(self.design).cpu.retires_at_once}
        return chip_parameters(self.design) | memory | code | retiring

    def defines(self, subsystem: Artifact) -> dict[str, object]:
        probes = subsystem.facts.get("probes", {})  # a netlist has none
        watching = {f"CDSE_{name}": text for name, text in probes.items()}
        return {**DEFINES, **watching, **({"CDSE_LINUX": 1} if self.for_linux else {})}

    def testbench(self) -> dict[str, str]:
        return testbench_files(self.design, for_linux=self.for_linux)

    def more_sources(self, inputs: Sequence[Artifact]) -> dict[str, str]:
        """For a subclass, from the inputs that it adds."""
        return {}

    def needs(self) -> Sequence[Stage]:
        subsystem = self.netlist or GenerateSubsystem(self.design.hardware)
        return BuildRuntime(), subsystem, *cpu_sources(self.design, fixed=self.cpu_fixed)

    def derived(self) -> object:
        return [self.parameters, self.testbench(), CLOCK_HEADER.read_bytes()]

    def run(self, tools: Toolchain, inputs: Sequence[Artifact], folder: Path) -> Facts:
        runtime, subsystem, *rest = inputs
        cpus = len(cpu_sources(self.design))
        sources = [folder / "rtl" / CPU_FILE, subsystem.folder / "design.v"]
        testbench = self.testbench() | self.more_sources(rest[cpus:])
        write_files(folder / "rtl", {CPU_FILE: joined_cpus(rest[:cpus]), **testbench})
        exposed = {TOP: ("clk", "rst"), "*.engines": ("*__*",)} if self.watched else {}
        build_model(
            tools,
            folder,
            runtime,
            top=TOP,
            sources=[*sources, *(folder / "rtl" / name for name in testbench)],
            flags=[
                "-Wno-BLKANDNBLK",
                *(f"-G{name}={value}" for name, value in self.parameters.items()),
                *(f"-D{name}={value}" for name, value in self.defines(subsystem).items()),
            ],
            exposed=exposed,
            waves=self.waves,
            any_power_up=self.any_power_up,
            optimisation=self.optimisation,
            is_clocked=True,
        )
        return {"top": TOP}

    def __str__(self) -> str:
        return f"build the netlist of {self.design}" if self.netlist else f"build {self.design}"


@dataclass(frozen=True)
class Job:
    """A sequence run from reset. A seed of 0 turns its disturbance off."""

    sequence: CallSequence
    memory: MemoryTiming = MemoryTiming()
    stall_seed: int = 0
    interrupt_seed: int = 0
    cycle_budget: int | None = None
    stack_bytes: int = memory_map.STACK_BYTES
    is_program: bool = False  # whose variables a warm-up must put back
    traced: tuple[str, ...] = ()  # up to four of the API's functions, whose calls become events
    power_up: int = ALL_ZEROS  # the chip's state, if this is its simulator's first job
    call_cycles: int = 0  # see `Algorithm.call_cycles`
    entropy: str = "ideal"
    core_latency: int = 0  # the longest of the design's cores, which `run_jobs` fills in

    @property
    def cycles_allowed(self) -> int:
        """By default, several times what the slowest software needs, or a core at its slowest."""
        touched = sum(buffer.size for buffer in self.sequence.buffers)
        per_call = 100_000 + 4 * self.call_cycles + 8 * self.core_latency
        per_byte = max(2_000, self.core_latency // 4)
        generous = 100_000 + per_call * len(self.sequence.calls) + per_byte * touched
        return (self.cycle_budget or round(generous * self.memory.slowdown)) * self.memory.passes


@dataclass(frozen=True)
class Completed:
    """A job whose calls all returned what they should, writing only where they may."""

    outputs: tuple[bytes, ...]
    call_cycles: tuple[int, ...]
    stack_bytes: int
    stray_interrupts: int
    spent: Mapping[Origin, int]  # cycles
    computing_cycles: int

    @property
    def free_cycles(self) -> int:
        return sum(cycles for origin, cycles in self.spent.items() if origin.is_free)

    @property
    def output(self) -> bytes:
        return b"".join(self.outputs)

    @property
    def cycles(self) -> int:
        return sum(self.call_cycles)


class JobFolders:
    """The files through which the bench takes some jobs, and answers."""

    def __init__(self, firmware: Artifact, jobs: Sequence[Job], folder: Path) -> None:
        for path in firmware.files:
            contents = path.read_bytes()
            (folder / path.name).write_bytes(
                swap_words(contents) if path.suffix == ".bin" else contents
            )
        self._firmware = firmware.facts
        symbols, stack_top = firmware.facts["symbols"], firmware.facts["stack_top"]
        variables_start = firmware.facts["variables_start"]
        variables = (firmware.folder / "firmware.bin").read_bytes()
        variables = variables[variables_start - memory_map.RAM_BASE :]

        def image_of(job: Job) -> MemoryImage:
            own = variables if job.is_program else b""
            return MemoryImage(job.sequence, firmware.facts, warm=job.memory.warm, variables=own)

        self._jobs = [(job, image_of(job), folder / f"job{n}") for n, job in enumerate(jobs)]
        settings = []
        for job, image, place in self._jobs:
            shutil.rmtree(place, ignore_errors=True)  # what an earlier batch left
            place.mkdir()
            (place / "calls.bin").write_bytes(swap_words(image.before))
            settings.append(
                {
                    **job.memory.settings,
                    "flash_end": variables_start if job.memory.fetch_wait_states else 0,
                    "warm_up_calls": image.warm_up_calls,
                    "stall_seed": job.stall_seed,
                    "interrupt_seed": job.interrupt_seed,
                    "noise_fault": ENTROPY.choices.index(job.entropy),
                    "cycle_budget": job.cycles_allowed + _starting_cycles(firmware.facts, image),
                    "stack_floor": stack_top - job.stack_bytes,
                    "calls_base": firmware.facts.get("calls_base", stack_top),
                    **firmware.facts.get("settings", {}),
                    "traced": sum(
                        symbols.get(name, 0) << 32 * place for place, name in enumerate(job.traced)
                    ),
                    "dump_words": len(image.before) // 4,
                }
            )
        (folder / "jobs.json").write_text(json.dumps(settings))

    def outcomes(self) -> list[Completed | StageError]:
        outcomes: list[Completed | StageError] = []
        for job, image, place in self._jobs:
            try:
                outcomes.append(read_job(job, image, self._firmware, place))
            except StageError as error:
                outcomes.append(error)
        return outcomes


def _starting_cycles(firmware: Facts, image: MemoryImage) -> int:
    """Under Linux the process must first copy the job into its own memory, and back at the end."""
    return 2_000_000 + 200 * len(image.before) if "calls_base" in firmware else 0


def seconds_for(jobs: Sequence[Job]) -> float:
    """After so long, the simulator itself must be stuck."""
    return 120 + sum(job.cycles_allowed for job in jobs) // _SLOWEST_CYCLES_PER_SECOND


def run_jobs(
    model: Artifact,
    firmware: Artifact,
    jobs: Sequence[Job],
    folder: Path,
    *,
    seconds: float | None = None,
    waves: Path | None = None,
    bench: str = SYSTEM_BENCH,
) -> list[Completed | StageError]:
    """Run all the jobs in one simulator process."""
    jobs = [replace(job, core_latency=firmware.facts["core_latency"]) for job in jobs]
    folders = JobFolders(firmware, jobs, folder)
    seconds = seconds or seconds_for(jobs)
    run_cocotb(model, bench, folder, seconds=seconds, waves=waves, power_up=jobs[0].power_up)
    return folders.outcomes()


def read_job(job: Job, image: MemoryImage, firmware: Facts, folder: Path) -> Completed:
    after = swap_words(bytes.fromhex((folder / "memory.hex").read_text()))
    probes = json.loads((folder / "probes.json").read_text())
    ending, cause, address = image.ending(after)
    if console := console_of(folder):
        with (folder.parent / LOG_NAME).open("a", encoding="utf-8") as log:
            log.write(console)
        if ending != Ending.TRAPPED:  # for which Linux prints the process's registers
            raise linux_stopped(console)
    if probes["overflowed"]:
        place = describe_address(firmware, probes["last_pc"])
        raise StageError(f"the stack of {job.stack_bytes:,} bytes overflowed at {place}")
    if probes["fault"]:
        place = describe_address(firmware, probes["last_pc"])
        if probes["fault"] & _TRAPPED:
            raise StageError(f"the CPU trapped at {place}")
        raise StageError(f"the CPU got a bus error near {place}")
    if ending == Ending.TRAPPED:
        what = _TRAPS.get(cause, f"mcause {cause:#x}")
        raise StageError(f"the CPU trapped: {what} at {describe_address(firmware, address)}")
    if ending == Ending.OUT_OF_CYCLES:
        if refused := refusal_at(firmware, probes["last_pc"]):
            raise refused
        raise OutOfCyclesError(
            f"no end within the budget of {job.cycles_allowed:,} cycles; "
            f"the CPU was at {describe_address(firmware, probes['last_pc'])}"
        )
    calls = job.sequence.calls
    for number, (call, value) in enumerate(zip(calls, image.returned(after), strict=True), 1):
        if call.returns not in (None, value):
            which = f"{call.function} (call {number})" if len(calls) > 1 else call.function
            if value == Status.ERROR_ENTROPY:
                raise StageError(f"{which} returned {_status(value)}: {Status(value).meaning}")
            raise StageError(f"{which} returned {_status(value)}, not {_status(call.returns or 0)}")
    image.check_untouched(after)

    counts = [int(number) for number in (folder / "calls.txt").read_text().split()]
    if len(counts) != 2 * len(calls):
        raise StageError(f"{len(counts) // 2} calls were timed, but {len(calls)} were made")
    stack_bytes = max(counts[1::2])
    outputs = tuple(image.contents(after, buffer) for buffer in job.sequence.outputs)
    lines = (folder / "spent.txt").read_text().splitlines()
    (computing, guest_stack), *counters = ([*map(int, line.split())] for line in lines)
    spent = {Origin.decode(byte): count for byte, count in counters}
    if guest_stack > memory_map.GUEST_STACK_BYTES:
        raise StageError(f"the mailbox CPU's stack overflowed, to {guest_stack} bytes")
    if sum(spent.values()) != sum(counts[::2]):
        raise StageError("the cycles of the activities do not add up to those of the calls")
    strays = probes["stray_interrupts"]
    return Completed(
        outputs, tuple(counts[::2]), stack_bytes + guest_stack, strays, spent, computing
    )


def _status(value: int) -> str:
    return f"CDSE_{Status(value).name}" if value in list(Status) else str(value)
