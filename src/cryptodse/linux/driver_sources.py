"""The C of a design's driver for Linux, and its node of the device tree."""

from dataclasses import replace
from pathlib import Path

from cryptodse.couplings.mailbox.firmware import protocol_of
from cryptodse.cpus.choice import host_of
from cryptodse.firmware.api_header import API_HEADER
from cryptodse.firmware.clang import HOOKS_HEADER
from cryptodse.firmware.sources import api_over, with_helpers
from cryptodse.interfaces.algorithm import Algorithm, holds
from cryptodse.interfaces.c_source import c_name, defines, header
from cryptodse.interfaces.design import XLEN, Design, Engine, Sources
from cryptodse.interfaces.linux_devices import ENGINES_SOURCE, SBI_DROP_DATA_CACHE
from cryptodse.interfaces.memory_map import REGISTERS_BASE, registers_of
from cryptodse.interfaces.params import Params
from cryptodse.interfaces.queue import INSTANCES, QUEUE
from cryptodse.kinds.hashing.algorithm import Hash
from cryptodse.kinds.keyed.algorithm import Keyed
from cryptodse.kinds.public_key.kind import PUBLIC_KEY
from cryptodse.kinds.random.kind import RANDOM
from cryptodse.kinds.standard import kinds_of
from cryptodse.linux.names import MODULE, registered_name
from cryptodse.linux.rules import SERVED_KINDS, obstacle, sleeps
from cryptodse.resources import read_files

FOLDER = Path(__file__).parent / "driver"
# The kernel would have each call zero its buffers first.
DRIVER_FLAGS = ("-ftrivial-auto-var-init=uninitialized",)
PORT_FLAGS = ("-DCDSE_LINUX", '-DCDSE_PORT_HEADER="cdse_linux_port.h"')
_SHARED_HEADERS = (API_HEADER, "cdse_mailbox.h", "cdse_mailbox_requests.h", "cdse_linux.h")
_SHARED_HEADERS += ("cdse_ioctl.h", "stddef.h", "stdint.h")
_BARE_METAL_ONLY = ("dma_interrupt.c", "batch.c", *RANDOM.files("c"))
_MODES = {
    "ecb(aes)": "MODE_ECB",
    "cbc(aes)": "MODE_CBC",
    "ctr(aes)": "MODE_CTR",
    "chacha20": "MODE_CHACHA",
}
_BLOCK = 16
_XLEN = 64  # the kernel's, whichever CPU a bundle was measured with


def served_engines(design: Design) -> dict[int, Engine]:
    """By slot. The driver uses no queue, without which such an engine works as any other."""

    def as_served(engine: Engine) -> Engine:
        kept = {k: v for k, v in engine.params.items() if k not in (QUEUE.key, INSTANCES.key)}
        return replace(engine, params=Params(kept).updated({XLEN: _XLEN}))

    return {
        slot: as_served(each)
        for slot, each in enumerate(design.engines)
        if each.coupling.has_core and not obstacle(each.primitive, each.coupling)
    }


def served_algorithms(engine: Engine) -> dict[int, Algorithm]:
    """By their places in the family."""
    numbered = enumerate(engine.primitive.algorithms)
    return {
        n: each for n, each in numbered if each.kind in SERVED_KINDS and holds(engine.params, each)
    }


def with_their_helpers(served: dict[int, Engine]) -> dict[int, Engine]:
    """Those are portable C, since tuned assembly takes registers that the kernel keeps."""
    helpers = with_helpers([*served.values()], _XLEN, "portable")[len(served) :]
    return served | dict(enumerate(helpers, max(served) + 1))


def design_half(design: Design) -> Sources:
    """The C API and the transports, with their port to the kernel."""
    host, served = host_of(design), served_engines(design)
    engines = with_their_helpers(served)
    files = api_over(engines, design.isa) | protocol_of(kinds_of(engines.values()))
    files = {name: text for name, text in files.items() if Path(name).name not in _BARE_METAL_ONLY}
    port = _read("port")
    forward = port.pop("forward.c")
    if (guest := design.guest) and design.engines.index(guest) in served:
        files[f"{guest.primitive.name}/forward.c"] = forward
    if host.cpu.runs_linux:
        files[HOOKS_HEADER] = host.cpu.hooks()
    return files | port | {"algorithms.c": _table(served)}


def kernel_half(design: Design) -> Sources:
    """It differs between designs only in the kinds that their API has."""
    other = design_half(design)
    has_public_keys = PUBLIC_KEY in kinds_of(served_engines(design).values())
    settings = {"has_public_keys": has_public_keys, "sbi_drop_data_cache": SBI_DROP_DATA_CACHE}
    own = _read("kernel") | {"linux_settings.h": header(defines(settings))}
    shared = {name: other[name] for name in _SHARED_HEADERS}
    return shared | {f"kernel/{name}": text for name, text in own.items()}


def device_tree_node(slots: int, module: str = MODULE) -> str:
    return (
        f"crypto@{REGISTERS_BASE:x} {{\n"
        f'    compatible = "{module},engines";\n'
        f"    reg = <{REGISTERS_BASE:#x} {registers_of(slots) - REGISTERS_BASE:#x}>;\n"
        f"    interrupts-extended = <&plic {ENGINES_SOURCE}>;\n"
        "};\n"
    )


def _read(folder: str) -> Sources:
    return read_files(FOLDER / folder, *sorted(path.name for path in (FOLDER / folder).iterdir()))


def _table(served: dict[int, Engine]) -> str:
    declarations, rows = [], []
    for slot, engine in served.items():
        for number, algorithm in served_algorithms(engine).items():
            symbol, name = f"cdse_{c_name(algorithm.name)}", registered_name(algorithm)
            fields = {"in_api": symbol, "name": f'"{name.name}"' if name else "NULL"}
            fields |= {"slot": slot, "number": number, **_description(algorithm, engine)}
            declarations.append(f"extern const char {symbol}[];\n")
            rows.append(f"    {{{', '.join(f'.{k} = {v}' for k, v in fields.items())}}},\n")
    any_sleeps = any(map(sleeps, served.values()))
    has_mailbox = any(each.coupling.has_guest for each in served.values())
    return (
        f'/* Generated by cryptodse. */\n#include "cdse_linux.h"\n\n{"".join(declarations)}\n'
        f"const struct cdse_linux_algorithm cdse_linux_algorithms[] = {{\n"
        f"{''.join(rows)}    {{0}},\n}};\n"
        f"const int cdse_linux_sleeps = {any_sleeps:d}, cdse_linux_has_mailbox = {has_mailbox:d};\n"
    )


def _description(algorithm: Algorithm, engine: Engine) -> dict[str, str | int]:
    in_parts = "IN_PARTS" if engine.primitive.takes_parts else "ONLY_WHOLE"
    if isinstance(algorithm, Hash):
        sizes = {"block_bytes": algorithm.block_bytes, "output_bytes": algorithm.digest_bytes or 0}
        return {"kind": "IS_HASH", "mode": in_parts, **sizes}
    if not isinstance(algorithm, Keyed):
        return {"kind": "IS_PUBLIC_KEY"}
    rules, name = algorithm.rules, registered_name(algorithm)
    chaining = _MODES.get(name.name if name else "", "ONLY_WHOLE")
    return {
        "kind": f"IS_{rules.kind.upper()}",
        "mode": in_parts if rules.kind == "aead" else chaining,
        "decrypts": int(algorithm.can_decrypt(engine.params)),
        "has_ccm_iv": int(rules.iv_limits_length),
        "key_bytes": rules.key_bytes or 0,
        "iv_bytes": rules.usual_iv_bytes,
        "block_bytes": max(rules.multiple_bytes, min(rules.min_bytes, _BLOCK)),
        "output_bytes": rules.mac_bytes,
        "tag_sizes": rules.c_fields["tag_sizes"],
    }
