"""Holds a bundle's registers against the access and reset values that its IP-XACT states."""

import os
from pathlib import Path
from xml.etree import ElementTree

import cocotb

from tb.bundles.bus_models import obi_memory
from tb.bundles.dut import start

(_XML,) = Path(os.environ["BUNDLE"]).glob("*.xml")
REGISTERS = {
    each.findtext("{*}name"): each for each in ElementTree.parse(_XML).iterfind(".//{*}register")
}


async def _start(dut):
    if hasattr(dut, "mem_req"):
        dut.mem_gnt.value = dut.mem_rvalid.value = 0
    host = await start(dut, stalls=False)
    if "SOURCE" in REGISTERS:
        obi_memory(dut, stalls=False)
    return host


def _number(element, path):
    text = element.findtext(path)
    return int(text.removeprefix("'h"), 16 if text.startswith("'h") else 10)


def _offset(name):
    return _number(REGISTERS[name], "{*}addressOffset")


def _bits_that_a_write_clears(name):
    fields = REGISTERS[name].iterfind("{*}field[{*}modifiedWriteValue='clear']")
    return sum(1 << _number(field, "{*}bitOffset") for field in fields)


@cocotb.test(timeout_time=1, timeout_unit="ms")
@cocotb.parametrize(name=[name for name in REGISTERS if name != "DATA"])
async def nothing_that_is_written_reads_back(dut, name):
    """So no field may be plain read-write, and each that can be read keeps its reset value."""
    host = await _start(dut)
    expected = 0
    for field in REGISTERS[name].iterfind("{*}field"):
        access = field.findtext("{*}access")
        assert access != "read-write" or field.findtext("{*}modifiedWriteValue") == "clear"
        if access != "write-only":
            assert field.findtext("{*}volatile") == "true"
            expected |= _number(field, ".//{*}reset/{*}value") << _number(field, "{*}bitOffset")
    assert await host.read(_offset(name)) == expected
    assert await host.write(_offset(name), 0x0400_00FF)
    assert await host.read(_offset(name)) == expected


async def any_write_clears_an_error(dut):
    host = await _start(dut)
    if "DATA" in REGISTERS:
        await host.read(_offset("DATA"))  # the core has nothing to give
    else:
        assert await host.write(_offset("SOURCE"), 0xF000_0000)
        assert await host.write(_offset("COMMAND"), 0x0400_0004)
        await dut.irq.rising_edge
    errors = await host.read(_offset("STATUS"))
    assert errors
    assert errors & ~_bits_that_a_write_clears("STATUS") == 0
    assert await host.write(_offset("STATUS"), 0)
    assert await host.read(_offset("STATUS")) == 0


if "STATUS" in REGISTERS:
    clearing = cocotb.test(timeout_time=1, timeout_unit="ms")(any_write_clears_an_error)
