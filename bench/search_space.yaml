# A space for judging searches: 18 SHA-256 engines and the software, on eight memories.
workload: {algorithm: sha-256, bytes: 1 KiB}
designs:
  - coupling: [software, tight]
    firmware: [portable, tuned]
  - coupling: [coprocessor, mmio, dma]
    core: {rounds_per_cycle: [1, 2, 4], input_buffer: [false, true]}
    dma: {completion: [poll, interrupt]}
system: {wait_states: [0, 1, 2, 3, 4, 5, 6, 7]}
