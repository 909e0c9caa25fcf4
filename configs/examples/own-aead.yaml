# Your own AEAD on the stream contract: Ascon-AEAD128, checked against PyCryptodome.
name: own-aead
cores:
  ascon:
    kind: stream
    sources: [own-aead/ascon_round.sv, own-aead/ascon.sv]
    top: ascon
    parameters: {ROUNDS_PER_CYCLE: [1, 2]}
    latency: 20
    window: 4    # it gives each word of text before it takes the next
    algorithm: ascon-aead128
    algorithm_kind: aead
    reference: own-aead/reference.py:seal
    decrypt_reference: own-aead/reference.py:unseal
    key_bytes: 16
    iv_bytes: 16
workload: {algorithm: ascon-aead128, bytes: [64, 4 KiB], aad_bytes: 16}
designs:
  - coupling: [mmio, dma]
