# ChaCha20-Poly1305: software, a rotate instruction, and the smallest and the largest core.
name: chacha
workload: {algorithm: chacha20-poly1305, bytes: [64, 4 KiB]}
designs:
  - coupling: [software, tight]
    firmware: [portable, tuned]
  - coupling: mmio
    core: {quarter_rounds_per_cycle: 1, multiplier_bits: 8}
  - coupling: [mmio, dma]
    core: {quarter_rounds_per_cycle: 4, multiplier_bits: 32}
