# Arnet's TLS ciphers: GCM and CCM over the size and the count of messages.
name: tls-aead
workload:
  algorithm: [aes-128-gcm, aes-128-ccm]
  bytes: [64, 512, 2 KiB, 8 KiB]
  messages: [64, 1024]
  aad_bytes: 13
designs:
  - coupling: [software, tight, mmio, dma]
limits: {extrapolate_above: 500000}
yardstick: openssl
x-points:
  - &largest {coupling: dma, workload.bytes: 8 KiB, workload.messages: 1024}
published:
  source: Arnet, Benchmarking TLS Cipher Suites on FPGA (2023)
  differences: >
    Theirs is high-level synthesis on an Alveo U250 behind PCIe, counted by Vivado. Its peaks,
    1.3 GB/s at 250 MHz and 200 MB/s at 300 MHz, are given here in cycles per byte.
    It needs 129,000 to 143,000 LUTs for each cipher.
  figures:
    - {label: GCM's peak, point: {<<: *largest, workload.algorithm: aes-128-gcm}, cycles_per_byte: 0.19}
    - {label: CCM's peak, point: {<<: *largest, workload.algorithm: aes-128-ccm}, cycles_per_byte: 1.5}
