# Arnet's TLS ciphers and ChaCha20-Poly1305, over the size and the count of messages.
name: tls-aead
workload:
  - algorithm: [aes-128-gcm, aes-128-ccm, chacha20-poly1305]
    bytes: [64, 512, 2 KiB, 8 KiB]
    messages: [64, 1024]
    aad_bytes: 13
  - &both-ways
    algorithm: [aes-128-gcm, aes-256-gcm, chacha20-poly1305]
    direction: [encrypt, decrypt]
    bytes: [64, 8 KiB]
    messages: 64
    aad_bytes: 13
  - {<<: *both-ways, algorithm: [aes-128-ccm, aes-256-ccm], tag_bytes: [8, 12, 16]}
designs:
  - coupling: [software, tight, mmio, dma]
    core: &all  # an engine holds those of its own family
      algorithms: [aes-128-gcm, aes-256-gcm, aes-128-ccm, aes-256-ccm, chacha20-poly1305]
  - coupling: dma  # short messages
    core: {<<: *all, queue: true}
  - coupling: dma  # several kernels
    core: {instances: 4, algorithms: [aes-128-ccm, aes-256-ccm]}
    system: {bus_bits: 128}
  - coupling: dma  # line rate
    core: {pipelined: true, queue: true, algorithms: [aes-128-gcm, aes-256-gcm]}
    system: {bus_bits: 128}
limits: {extrapolate_above: 300000}
yardstick: openssl
x-points:
  - &largest {coupling: dma, workload.bytes: 8 KiB, workload.messages: 1024}
  - &gcm {<<: *largest, workload.algorithm: aes-128-gcm}
  - &ccm {<<: *largest, workload.algorithm: aes-128-ccm}
published:
  source: Arnet, Benchmarking TLS Cipher Suites on FPGA (2023)
  differences: >
    Theirs is high-level synthesis on an Alveo U250 behind PCIe, counted by Vivado. Its peaks,
    1.3 GB/s at 250 MHz and 200 MB/s at 300 MHz, are given here in cycles per byte.
    It needs 129,000 to 143,000 LUTs for each cipher and direction.
  figures:
    - {label: GCM's peak, point: {<<: *gcm, core.queue: false}, cycles_per_byte: 0.19, luts: 139054}
    - {label: GCM's peak, point: {<<: *gcm, core.pipelined: true}, cycles_per_byte: 0.19, luts: 139054}
    - {label: CCM's peak, point: {<<: *ccm, core.queue: false}, cycles_per_byte: 1.5, luts: 130819}
    - {label: CCM's peak, point: {<<: *ccm, core.instances: 4}, cycles_per_byte: 1.5, luts: 130819}
