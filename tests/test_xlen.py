"""Firmware follows the XLEN of its CPU. What is only for 32 bits does not compile for 64."""

import random
import struct
from dataclasses import replace

import pytest

from cryptodse.errors import StageError
from cryptodse.firmware.compile import Compile
from cryptodse.sim.memory_image import MemoryImage
from tb.designs import point


def compiled(cache, chosen, isa):
    symbols = chosen.algorithm.symbols(chosen.workload)
    return cache.get(Compile(replace(chosen.design, isa=isa), symbols)).facts


@pytest.mark.parametrize(
    ("isa", "sizes", "word"), [("rv32imc", (1000, 304), "I"), ("rv64imc", (1008, 320), "Q")]
)
def test_types_and_the_table_of_calls_have_the_cpus_widths(cache, isa, sizes, word):
    chosen = point("aes-128-gcm", "dma")
    firmware = compiled(cache, chosen, isa)
    symbols = firmware["symbols"]
    assert (symbols["cdse_sizeof_cdse_key"], symbols["cdse_sizeof_cdse_cipher_context"]) == sizes

    request = chosen.algorithm.request(chosen.workload, random.Random(0))
    table = MemoryImage(chosen.algorithm.call_sequence(request), firmware).before
    words = struct.unpack_from(f"<14{word}", table)
    assert (words[3], words[13]) == (symbols["cdse_key_load"], symbols["cdse_seal"])


def test_assembly_for_32_bits_says_so(cache):
    with pytest.raises(StageError, match="is for RV32"):
        compiled(cache, point("sha3-256", "software"), "rv64imc")
