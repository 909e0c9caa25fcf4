# AES-128-GCM as TLS uses it: what do the instructions buy, and what does an engine?
name: aes
workload:
  algorithm: aes-128-gcm
  bytes: [64, 4 KiB]
  aad_bytes: 13
designs:
  - coupling: software
    firmware: [portable, tuned, constant-time]
  - coupling: [tight, coprocessor, mmio, dma]
  - coupling: dma
    core: {datapath_bits: 32, sbox: composite, ghash_digit_bits: 4}
