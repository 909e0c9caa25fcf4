"""The kit sees that every transfer arrives, but not in whose turn."""

import pytest
from amaranth.sim import Simulator

from cryptodse.gateware.bus.arbiter import Arbiter


@pytest.mark.parametrize("asking", [[0, 1, 2], [1, 2], [0, 2], [0, 1, 2, 3, 4]])
def test_masters_that_always_ask_take_turns(asking):
    arbiter = Arbiter(masters=asking[-1] + 1, bits=32)
    granted = []

    async def bench(context):
        context.set(arbiter.shared.gnt, 1)
        for index in asking:
            context.set(arbiter.masters[index].req, 1)
        for _ in range(3 * len(asking)):
            granted.extend(n for n, master in enumerate(arbiter.masters) if context.get(master.gnt))
            await context.tick()
            context.set(arbiter.shared.rvalid, 1)

    simulator = Simulator(arbiter)
    simulator.add_clock(1e-6)
    simulator.add_testbench(bench)
    simulator.run()
    assert granted == asking * 3
