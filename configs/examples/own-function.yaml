# Your own function, called from a program: a polynomial multiplier under a lattice scheme's
# matrix-vector product. The baseline is the same program with Karatsuba's method in C.
name: own-function
cores:
  multiplier:
    kind: stream
    sources: [own-function/multiplier.sv]
    top: multiplier
    parameters: {LANES: [32, 8, 2]}
    latency: 300
    algorithm: poly-multiply
    algorithm_kind: function
    reference: own-function/reference.py:multiply
    operands: {a: 512, b: 512}
    result_bytes: 512
workload:
  program:
    sources: [own-function/main.c, own-function/on_the_core.c]
    expected_sha256: d849dad490da42407626411caee41d1b53af83001fab57c779174dc86316af7e
baseline:
  program:
    sources: [own-function/main.c, own-function/karatsuba.c]
designs:
  - coupling: [mmio, dma]
