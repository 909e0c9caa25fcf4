# Your own SHA-256 with its own registers and your C driver, against ours on the same bus.
name: own-register-core
cores:
  classic:
    kind: registers
    sources: [own-register-core/sha256_regs.v]
    top: sha256_regs
    ports: {reset: reset_n, select: cs, write_enable: we}
    reset_active: low
    read_latency: 1
    driver: [own-register-core/driver.c]
    algorithm: sha-256
workload: {algorithm: sha-256, bytes: [64, 4 KiB]}
designs:
  - coupling: mmio
    core: {name: [built-in, classic]}
