# Your own AES under our mode logic and drivers, against ours.
name: own-block-cipher
cores:
  plain:
    kind: block-cipher
    sources: [own-block-cipher/aes128.sv]
    top: aes128
    key_bits: 128
    latency: 11
    ports: {block_in: plaintext, block_out: ciphertext}
workload: {algorithm: aes-128-ctr, bytes: [64, 4 KiB]}
designs:
  - coupling: dma
    core: {name: [built-in, plain]}
