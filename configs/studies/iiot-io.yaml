# Leonardi's accelerators behind 32-bit registers, and what DMA, a wider bus and a buffer recover.
name: iiot-io
workload:
  algorithm: [sha-256, sha3-512, aes-256-ctr]
  bytes: [512, 5 KiB, 50 KiB, 500 KiB, 5 MiB]
designs:
  - coupling: mmio
    # The chunk is theirs. The fixed cycles are round guesses: put in your own.
    system: {os: {chunk_bytes: 4096, copy: true, call_cycles: 5000, chunk_cycles: 500}}
  - coupling: mmio  # on their CPU and bus. The latency is a round guess too.
    system:
      {cpu: cva6, memory_latency: 20, bus: axi,
       os: {chunk_bytes: 4096, copy: true, call_cycles: 5000, chunk_cycles: 500}}
  - coupling: [mmio, dma]
  - coupling: dma
    system: {bus_bits: 128}
  - coupling: dma
    core: {input_buffer: true}
    system: {bus_bits: [32, 128]}
  - coupling: mmio  # for their areas: each core holds what theirs does
    core:
      algorithms: [sha-256, sha-512, sha3-224, sha3-256, sha3-384, sha3-512,
        aes-128-ecb, aes-256-cbc, aes-256-ctr, aes-256-cmac, aes-256-ccm, aes-256-gcm, aes-256-xts]
system: {wait_states: 1}  # without any, the width of the bus matters only to Keccak
synthesis: {target: asic}
limits: {extrapolate_above: 500000}
x-points:
  - &sha3 {workload.algorithm: sha3-512, system.os.copy: true, system.cpu: cv32e40x}
  - &cva6 {<<: *sha3, system.cpu: cva6}
  - &small {coupling: mmio, workload.bytes: 512, system.cpu: cv32e40x}
published:
  source: Leonardi et al., On the Hardware-Software Integration in Cryptographic Accelerators for Industrial IoT (2022)
  differences: >
    Theirs is CVA6 under real Linux, with registers across an AXI bus; their "I/O" stands beside our
    data movement, and their "sink" beside our OS.
    Their areas are from a commercial flow at 7 nm, and their AES also manages keys and randomises
    its clock. Ours are of the core alone. Their SHA3-256 alone takes 31,000 GE.
  figures:
    - {label: Table 1, point: {<<: *sha3, workload.bytes: 512}, movement_percent: 3.26, os_percent: 94.98, waiting_percent: 0}
    - {label: Table 1, point: {<<: *sha3, workload.bytes: 5 KiB}, movement_percent: 23.91, os_percent: 75.29, waiting_percent: 0}
    - {label: Table 1, point: {<<: *sha3, workload.bytes: 50 KiB}, movement_percent: 59.91, os_percent: 34.46, waiting_percent: 0}
    - {label: Table 1, point: {<<: *sha3, workload.bytes: 500 KiB}, movement_percent: 84.36, os_percent: 14.65, waiting_percent: 0}
    - {label: Table 1, point: {<<: *sha3, workload.bytes: 5 MiB}, movement_percent: 84.21, os_percent: 12.87, waiting_percent: 0}
    - {label: Table 1, point: {<<: *cva6, workload.bytes: 512}, movement_percent: 3.26, os_percent: 94.98, waiting_percent: 0}
    - {label: Table 1, point: {<<: *cva6, workload.bytes: 5 KiB}, movement_percent: 23.91, os_percent: 75.29, waiting_percent: 0}
    - {label: Table 1, point: {<<: *cva6, workload.bytes: 50 KiB}, movement_percent: 59.91, os_percent: 34.46, waiting_percent: 0}
    - {label: Table 1, point: {<<: *cva6, workload.bytes: 500 KiB}, movement_percent: 84.36, os_percent: 14.65, waiting_percent: 0}
    - {label: Table 1, point: {<<: *cva6, workload.bytes: 5 MiB}, movement_percent: 84.21, os_percent: 12.87, waiting_percent: 0}
    - label: SHA-256
      point: {<<: *small, workload.algorithm: sha-256, system.os.copy: true}
      core_gate_equivalents: 15000
    - label: SHA-512
      point: {<<: *small, core.algorithms: [sha-256, sha-512]}
      core_gate_equivalents: 30000
    - label: all of SHA-3
      point: {<<: *small, core.algorithms: [sha3-224, sha3-256, sha3-384, sha3-512]}
      core_gate_equivalents: 33000
    - label: AES
      point:
        <<: *small
        core.algorithms: [aes-128-ecb, aes-256-cbc, aes-256-ctr, aes-256-cmac, aes-256-ccm, aes-256-gcm, aes-256-xts]
      core_gate_equivalents: 56000
