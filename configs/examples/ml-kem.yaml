# ML-KEM-768: how much of a Keccak engine's gain survives, and what is best under 2,000 LUTs?
name: ml-kem
workload:
  program:
    sources: [ml-kem/main.c, ml-kem/mlkem.c, ml-kem/poly.c]
    expected_sha256:    # of the output for each seed, according to kyber-py
      - e7e24f89aecf32d2b7747857e87fc6b3731cc58d9e6188e9ba7c8a5feb59b7db
      - c26b0653cb97f7aa239ee3d952b9370a22b747764f9fd67168269b7de25b271d
      - 271ca38971dbab74bc706dda698e60e1dbbf645bc3560d39568b4254f56cf0e9
  seeds: 3
designs:
  - coupling: [software, tight, coprocessor, mmio, dma]
  - coupling: [mmio, dma]
    core: {fold: [25, 50]}
objectives: [cycles]
constraints: {luts: {max: 2000}}
