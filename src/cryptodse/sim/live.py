"""A simulated chip that stays alive between jobs, with all that its memory and its engines hold."""

import json
import os
import select
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

from cryptodse.errors import StageError
from cryptodse.interfaces.calls import Call, CallSequence
from cryptodse.sim.cocotb_run import SYSTEM_BENCH, run_cocotb
from cryptodse.sim.memory_image import MemoryImage
from cryptodse.sim.memory_timing import MemoryTiming
from cryptodse.sim.ram_files import swap_words
from cryptodse.sim.system import Completed, Job, JobFolders, read_job, seconds_for
from cryptodse.stages.stage import Artifact
from cryptodse.toolchain.process import LOG_NAME, kill_tools_of

AWAIT_CALLS = "cdse_await_calls"  # which its firmware must hold
_LIFETIME_SECONDS = 365 * 24 * 3600
_LOOK_SECONDS = 0.1
_ALL_IS_WELL = {"last_pc": 0, "stray_interrupts": 0, "overflowed": 0, "fault": 0}
_ROOM_AROUND = 128  # at most, for a buffer's guards or a call's record


class LiveChip:
    """Its first failure is its last: every later job fails in the same way.

    A data cache starts each job without the job's buffers, as if a DMA had brought them.
    """

    def __init__(
        self, model: Artifact, firmware: Artifact, memory: MemoryTiming, folder: Path
    ) -> None:
        self._firmware, self._memory = firmware.facts, replace(memory, warm=False)
        self._folder, self._log = folder / "job0", folder / LOG_NAME
        self._failure: StageError | None = None
        first = self._job(CallSequence(()), call_cycles=0)
        JobFolders(firmware, [first], folder)
        (self._folder / "probes.json").write_text(json.dumps(_ALL_IS_WELL))  # until it halts
        self._paused, self._resume = (self._pipe(name) for name in ("paused", "resume"))
        self._pool = ThreadPoolExecutor(1)
        self._thread = self._pool.submit(threading.get_ident).result()
        self._simulation = self._pool.submit(
            run_cocotb, model, SYSTEM_BENCH, folder, seconds=_LIFETIME_SECONDS
        )
        try:
            self._await(first, MemoryImage(first.sequence, self._firmware))
        except BaseException:
            self.close()
            raise

    def run(self, sequence: CallSequence, call_cycles: int = 0) -> Completed:
        """Buffers last for this job only. What must last longer lies at an address of its own."""
        if self._failure:
            raise self._failure
        job = self._job(sequence, call_cycles)
        image = MemoryImage(job.sequence, self._firmware)
        (self._folder / "calls.bin").write_bytes(swap_words(image.before))
        os.write(self._resume, f"{len(image.before) // 4} {job.cycles_allowed}\n".encode())
        try:
            done = self._await(job, image)
        except StageError as error:
            self._failure = StageError(str(error), self._log)
            raise self._failure from None
        return replace(done, call_cycles=done.call_cycles[:-1])

    def close(self) -> None:
        while not self._simulation.done():
            kill_tools_of([self._thread])
            time.sleep(0.01)
        self._pool.shutdown()
        os.close(self._paused)
        os.close(self._resume)

    def _job(self, sequence: CallSequence, call_cycles: int) -> Job:
        parts = len(sequence.buffers) + len(sequence.calls) + 3
        most_bytes = sum(each.size for each in sequence.buffers) + _ROOM_AROUND * parts
        last = Call(AWAIT_CALLS, (self._firmware["stack_top"], most_bytes), returns=None)
        job = Job(
            replace(sequence, calls=(*sequence.calls, last)), self._memory, call_cycles=call_cycles
        )
        return replace(job, core_latency=self._firmware["core_latency"])

    def _pipe(self, name: str) -> int:
        """Open at both ends, so that neither side waits for the other to open it."""
        os.mkfifo(self._folder / name)
        return os.open(self._folder / name, os.O_RDWR)

    def _await(self, job: Job, image: MemoryImage) -> Completed:
        deadline = time.monotonic() + seconds_for([job])
        while not select.select([self._paused], [], [], _LOOK_SECONDS)[0]:
            if self._simulation.done():
                if error := self._simulation.exception():
                    raise StageError(f"the simulator died: {error}", self._log)
                read_job(job, image, self._firmware, self._folder)  # which says why the chip halted
                raise StageError("the chip halted", self._log)
            if time.monotonic() > deadline:
                raise StageError("the simulator does not answer", self._log)
        os.read(self._paused, 1)
        return read_job(job, image, self._firmware, self._folder)
