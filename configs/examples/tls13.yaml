# One TLS 1.3 connection: within 5,000 LUTs, which engines make it fastest?
name: tls13
workload:
  program:
    sources: [tls13/tls13.c, ml-kem/mlkem.c, ml-kem/poly.c]
    includes: [ml-kem]
    defines: {RECORDS: 12}
    expected_sha256:    # according to kyber-py, PyCryptodome and Python's hmac
      - db106ae94edf74664d23c05307943ec8a838a30181b4f77a2e46d972caa8723f
designs:
  - engines:
      keccak: {coupling: [software, tight, mmio], core: {fold: [1, 25]}}
      sha2: {coupling: [software, tight, mmio]}
      aes: {coupling: [software, tight, mmio]}
search: {strategy: nsga2, budget: 16, seed: 1}
objectives: [cycles, luts]
constraints: {luts: {max: 5000}}
