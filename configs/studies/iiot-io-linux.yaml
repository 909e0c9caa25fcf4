# Leonardi's accelerators behind 32-bit registers, reached through AF_ALG on real Linux.
name: iiot-io-linux
workload:
  - {algorithm: sha3-512, bytes: [512, 5 KiB, 50 KiB, 500 KiB, 5 MiB]}
  - {algorithm: [sha-256, aes-256-cbc], bytes: [512, 500 KiB]}
baseline: {coupling: software, firmware: [tuned, kernel]}  # portable is slower, and slow to simulate
designs:
  - coupling: mmio  # theirs, with libkcapi's chunks
    system: {bus: axi, os: {interface: af-alg, chunk_bytes: 4096}}
  - coupling: dma   # the best that our stack can do, with their remedy: a 128-bit DMA
    dma: {completion: poll}
    system: {bus: axi, bus_bits: 128, os: {interface: ioctl}}
# The latency is a round guess at their FPGA's memory.
system: {cpu: cva6, memory_latency: 20, os: {kernel: linux}}
synthesis: {target: none}  # iiot-io has the areas
limits: {extrapolate_above: 500000}
x-points:
  - &sha3 {workload.algorithm: sha3-512, coupling: mmio}
published:
  source: Leonardi et al., On the Hardware-Software Integration in Cryptographic Accelerators for Industrial IoT (2022)
  differences: >
    Both are CVA6 under Linux, with registers across an AXI bus. Their "I/O" stands beside the
    engine's share here, which is the moving of its data and the waiting for it. Their "sink" is all
    else, of which the OS is the larger part.
  figures:
    - {label: Table 1, point: {<<: *sha3, workload.bytes: 512}, engine_percent: 3.26, os_percent: 94.98}
    - {label: Table 1, point: {<<: *sha3, workload.bytes: 5 KiB}, engine_percent: 23.91, os_percent: 75.29}
    - {label: Table 1, point: {<<: *sha3, workload.bytes: 50 KiB}, engine_percent: 59.91, os_percent: 34.46}
    - {label: Table 1, point: {<<: *sha3, workload.bytes: 500 KiB}, engine_percent: 84.36, os_percent: 14.65}
    - {label: Table 1, point: {<<: *sha3, workload.bytes: 5 MiB}, engine_percent: 84.21, os_percent: 12.87}
