# Your own core on the stream contract, checked against your own Python function.
name: own-stream-core
cores:
  crc:
    kind: stream
    sources: [own-stream-core/crc32.sv]
    top: crc32
    parameters: {BYTES_PER_CYCLE: [1, 4]}
    ports: {reset: "!rst_n"}    # the other ports have the usual names
    latency: 4
    algorithm: crc-32
    reference: own-stream-core/reference.py:crc32
    digest_bytes: 4
workload: {algorithm: crc-32, bytes: [64, 4 KiB]}
designs:
  - coupling: [mmio, dma]
