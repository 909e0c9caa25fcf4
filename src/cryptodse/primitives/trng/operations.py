"""The commands of the TRNG's core."""

from amaranth.lib import data

from cryptodse.interfaces.core import Operation

START = Operation(name="start", code=0)
READ = Operation(name="read", code=1)
RAW = Operation(name="raw", code=2)
STATUS = Operation(name="status", code=3)
OPERATIONS = (START, READ, RAW, STATUS)

# The input of `start`.
CUTOFFS = data.FlexibleLayout(
    32, {"repetition": data.Field(8, 0), "proportion": data.Field(11, 16)}
)
