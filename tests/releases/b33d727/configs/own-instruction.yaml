# Your own instructions, written in Amaranth, against software and the standard ones.
name: own-instruction
cores:
  fused:
    kind: instructions
    amaranth: own-instruction/unit.py:SigmaAdd
    ports: {instruction: word}
    instructions:
      add_sum0: {funct3: 0, reference: own-instruction/reference.py:add_sum0}
      add_sum1: {funct3: 1, reference: own-instruction/reference.py:add_sum1}
      add_sigma0: {funct3: 2, reference: own-instruction/reference.py:add_sigma0}
      add_sigma1: {funct3: 3, reference: own-instruction/reference.py:add_sigma1}
    driver: [own-instruction/sha256.c]
    algorithm: sha-256
workload: {algorithm: sha-256, bytes: [64, 4 KiB]}
designs:
  - coupling: tight
    core: {name: [built-in, fused]}
