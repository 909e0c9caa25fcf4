"""The headers through which the C API reaches every family of a design at once.

Most calls find their implementation through an algorithm's descriptor. Some cannot: a context
that is started again may be uninitialised memory, so every engine is asked to let go of it.
A family exports such functions under its own name, as in `cdse_sha2_forget_context`.
"""

from collections.abc import Sequence

from cryptodse.interfaces.c_source import c_name, header
from cryptodse.interfaces.design import Engine, Sources


def family_headers(engines: Sequence[Engine]) -> Sources:
    """`families.h` for the API, and a `family.h` in each engine's folder."""
    several = len(engines) > 1
    with_hardware = [each for each in engines if several and each.coupling.has_hardware]
    files = {
        "families.h": header(
            f"#define SEVERAL_FAMILIES {int(several)}",
            f"#define EACH_FAMILY(DO) {_calls(engines)}",
            "/* Those with hardware, if there is another family to move a context or a key to. */",
            f"#define EACH_ENGINE(DO) {_calls(with_hardware)}\n",
        )
    }
    for engine in engines:
        name = engine.primitive.name
        files[f"{name}/family.h"] = header(
            '#include "families.h"\n', f"#define FAMILY(name) cdse_{c_name(name)}_##name\n"
        )
    return files


def _calls(engines: Sequence[Engine]) -> str:
    return " ".join(f"DO({c_name(each.primitive.name)})" for each in engines)
