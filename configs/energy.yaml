# Does offloading save energy? SHA-256 in software and on three couplings, simulated on the gates.
name: energy
workload: {algorithm: sha-256, bytes: [64, 4 KiB]}
designs:
  - coupling: [software, tight, mmio]
  - coupling: dma
    dma: {completion: [poll, interrupt]}  # with an interrupt the CPU sleeps
synthesis:
  target: asic
  # A teaching library for 0.18 um, from `apt install qflow-tech-osu018`. Put in your own.
  liberty: /usr/share/qflow/tech/osu018/osu018_stdcells.lib
  energy: true
objectives: [energy_pj, gate_equivalents]
