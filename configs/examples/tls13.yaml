# One TLS 1.3 connection with AES-GCM: within 5,000 LUTs, which engines make it fastest?
name: tls13
workload:
  program:
    sources: [tls13/tls13.c, tls13/aes_gcm.c, tls13/certificate.c, ml-kem/mlkem.c, ml-kem/poly.c]
    includes: [ml-kem]
    defines: {RECORDS: 12}
    expected_sha256:    # according to kyber-py, PyCryptodome and Python's hmac
      - 275346fffdff11203a77cb33492955064780dc109d845aef4004291f0259358a
designs:
  - engines:
      keccak: {coupling: [software, mmio], core: {fold: 25}}
      sha2: {coupling: [software, tight]}
      aes: {coupling: [software, tight, mmio]}
      pka: {coupling: [software, tight, mmio], core: {multiplier_bits: [32, 64]}}
search: {strategy: nsga2, budget: 16, seed: 1}
objectives: [cycles, luts]
constraints: {luts: {max: 5000}}
