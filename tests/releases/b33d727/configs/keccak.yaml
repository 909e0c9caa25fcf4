# How should Keccak be attached, and how many rounds should it do in a cycle?
# A list makes a key an axis. `cryptodse list` shows every key and its choices.
name: keccak
workload:
  algorithm: sha3-384
  bytes: [200, 4 KiB]
designs:
  - coupling: [software, tight]
    firmware: [portable, tuned]
  - coupling: [coprocessor, mmio, dma]
    core:
      rounds_per_cycle: [1, 2]
system:
  isa: rv32imc
  wait_states: 0
  clock_mhz: 50
synthesis:
  target: xcup
# The report leads with the design that is best by these.
objectives: [throughput_mbps, luts]
constraints:
  luts: {max: 5000}
  code_bytes: {max: 8 KiB}
