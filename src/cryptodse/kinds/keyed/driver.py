"""The C that the drivers of ciphers' cores share."""

from cryptodse.interfaces.c_source import defines, header
from cryptodse.interfaces.core import Operation
from cryptodse.interfaces.design import Sources
from cryptodse.kinds.keyed.kind import SHARED_C
from cryptodse.resources import read_files


def cipher_driver_files(text: Operation) -> Sources:
    """`text` is any of the core's operations on text, which must all have one window and step."""
    pacing = header(defines({"window": text.window, "step": text.step}, "TEXT_"))
    names = ("engine_key.h", "engine_message.h", "engine_batch.h", "keyed_commands.h")
    shared = read_files(SHARED_C, *names)
    return shared | {"pacing.h": pacing}
