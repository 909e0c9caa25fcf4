workload:
  program:
    sources: [whole-api.c]
    expected_sha256: f74ab9f9ef094e4fb3b772ff36eff77f5b67ddc67fc3c3e1398ecaba20133fe8  # what the release gave
designs:
  - coupling: software
synthesis: {target: none}
