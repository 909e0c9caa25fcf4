"""The ports between a TRNG's core and its noise source, on whatever module is the top."""

ENABLE = "noise__enable"  # out: the oscillators run
TAKE = "noise__take"  # out: the core takes the sample at this cycle's end. Only a model needs it.
SAMPLE = "noise__sample"  # in: it comes from a flip-flop
