# SHA-256 in every coupling, and what more rounds per cycle and an input buffer add.
name: sha2
workload:
  algorithm: sha-256
  bytes: [64, 4 KiB]
designs:
  - coupling: [software, tight]
    firmware: [portable, tuned]
  - coupling: [coprocessor, mmio]
    core: {input_buffer: true}
  - coupling: dma
  - coupling: dma
    core: {rounds_per_cycle: [2, 4], input_buffer: true}
