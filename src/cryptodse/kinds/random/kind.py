"""The declaration of the kind for random numbers."""

from pathlib import Path

from cryptodse.interfaces.kind import Kind, RunOption

DRBG_STATE = "cdse_drbg"
OUTPUT_BYTES = RunOption(name="output-bytes", type="size", help="How many random bytes.")

RANDOM = Kind(
    name="random",
    folder=Path(__file__).parent,
    run_options=(OUTPUT_BYTES,),
    c_types=(DRBG_STATE,),
)
