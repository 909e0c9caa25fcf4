"""The licence of what a bundle's Verilog holds of others' work."""

from importlib.metadata import distribution

from cryptodse.errors import StageError


def amaranth_licence() -> dict[str, str | bytes]:
    """Amaranth's library parts, such as its FIFOs, end up in the Verilog."""
    for file in distribution("amaranth").files or ():
        if file.name == "LICENSE.txt":
            return {"licences/amaranth.txt": file.read_binary()}
    raise StageError("Amaranth is installed without its LICENSE.txt. Reinstall cryptodse.")
