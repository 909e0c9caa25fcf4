# Dolmeta's three couplings of the Keccak permutation, and what a resident sponge adds.
name: keccak-couplings
workload: {algorithm: sha3-384, bytes: 200}
designs:
  - coupling: [software, tight]
    firmware: [portable, tuned]
  - coupling: [coprocessor, dma]
    core: {offload: [permutation, sponge]}
objectives: [kbps_per_system_lut]
published:
  source: Dolmeta, Exploring Integration Methodologies for Keccak Permutation in RISC-V Architectures (2025)
  differences: >
    Theirs is X-HEEP with CV32E40PX, GCC and Vivado; ours is CV32E40X, clang and Yosys.
    The slides name no workload: ours is inferred from the author's repository.
  throughput_bits: 384
  baseline: {coupling: software, firmware: portable}
  figures:
    - {label: software, point: {coupling: software, firmware: portable}, cycles: 56529}
    - label: loose
      point: {coupling: dma, core.offload: permutation}
      cycles: 4169
      speedup: 13.56
      luts: 4915
      ffs: 3252
      throughput_mbps: 4.61
      kbps_per_lut: 0.937
    - label: coprocessor
      point: {coupling: coprocessor, core.offload: permutation}
      cycles: 7533
      speedup: 7.48
      luts: 6591
      ffs: 3372
      throughput_mbps: 2.56
      kbps_per_lut: 0.386
    - label: tight
      point: {coupling: tight, firmware: portable}
      cycles: 31527
      speedup: 1.79
      luts: 569
      ffs: 129
      throughput_mbps: 0.61
      kbps_per_lut: 1.070
