# One TLS 1.3 connection with ChaCha20-Poly1305: within 5,000 LUTs, which engines make it fastest?
name: tls13-chacha
workload:
  program:
    sources: [tls13/tls13.c, tls13/chacha.c, tls13/certificate.c, ml-kem/mlkem.c, ml-kem/poly.c]
    includes: [ml-kem]
    defines: {RECORDS: 12}
    expected_sha256:    # according to kyber-py, PyCryptodome and Python's hmac
      - 9298d460a278f94c95fbc8408575e33694d684d268b37ecebde61fab0b95a1f1
designs:
  - engines:
      keccak: {coupling: [software, mmio], core: {fold: 25}}
      sha2: {coupling: [software, tight]}
      chacha: {coupling: [software, tight, mmio]}
      pka: {coupling: [software, tight, mmio], core: {multiplier_bits: [32, 64]}}
search: {strategy: nsga2, budget: 16, seed: 1}
objectives: [cycles, luts]
constraints: {luts: {max: 5000}}
