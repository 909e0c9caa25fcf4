"""The declaration of the hashes' kind."""

from pathlib import Path

from cryptodse.interfaces.kind import Kind, RunOption
from cryptodse.interfaces.workload import OUTPUT_BYTES

SHARED_C = Path(__file__).parent
CONTEXT = "cdse_hash_context"

HASH = Kind(
    name="hash",
    folder=Path(__file__).parent,
    c_types=(CONTEXT,),
    run_options=(
        RunOption(
            name="output-bytes",
            type="size",
            help="How many bytes an XOF or a generator gives. Default: 32.",
            sets=OUTPUT_BYTES,
        ),
    ),
)
