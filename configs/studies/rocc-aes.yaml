# Krzanich and Xu's AES-256 on RoCC: one block a command, against a whole batch. And their TRNG.
# To see their two statistical tests pass a dead source:
#   cryptodse verify trng --only statistics --set core.conditioner=automaton --set system.entropy=stuck
name: rocc-aes
workload:
  - {algorithm: aes-256-ecb, bytes: [16, 256, 4 KiB, 64 KiB]}
  - {algorithm: aes-256-ecb, bytes: 16, seeds: 100}  # their plot of cycles against input
  - {algorithm: trng, bytes: 4 KiB}
designs:
  - coupling: software
    firmware: [portable, tuned, constant-time]
  - coupling: rocc
    rocc: {command: [block, batch]}
    core: {conditioner: [automaton, sha-256], sample_cycles: 1}
  - coupling: [software, rocc]  # on a 64-bit CPU with caches. The latency is a round guess.
    firmware: portable
    rocc: {command: [block, batch]}
    core: {conditioner: automaton, sample_cycles: 1}
    system: {cpu: cva6, memory_latency: 20, caches: [warm, cold]}
system: {clock_mhz: 50}  # their 20 ns
synthesis: {target: asic}  # add `liberty: FILE` for MHz and square micrometres
published:
  source: Krzanich and Xu, CryptoChip
  differences: >
    Theirs is Rocket, against TinyAES; we have CVA6 in its place. Their engine reads through the
    data cache, and ours past it. Their 200 cycles a block, 30 of them in the
    engine, are given here per byte and as a share. At 64 KiB our key load is negligible.
    Their memories set their clock, and they give only a bound for an engine's area: 0.4 square
    millimetres. Ours need a Liberty file, and leave out wires and memories.
  baseline: {coupling: software, firmware: portable}
  figures:
    - label: one block a command
      point: {rocc.command: block, workload.bytes: 64 KiB, system.cpu: cv32e40x}
      cycles_per_byte: 12.5
      utilisation_percent: 15
      speedup: 66
      max_clock_mhz: 50
      cell_area: 400000
    - label: one block a command
      point: {rocc.command: block, workload.bytes: 64 KiB, system.cpu: cva6, system.caches: warm}
      cycles_per_byte: 12.5
      utilisation_percent: 15
      speedup: 66
