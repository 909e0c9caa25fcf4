# Its results have a failure, an extrapolation, a routing, goals, and a paper's figures.
workload: {algorithm: sha3-256, bytes: [64, 1 MiB]}
designs:
  - coupling: tight
  - coupling: tight
    system: {wait_states: 255}
synthesis: {target: ecp5, place_and_route: true, device: 25k, seed: 2}
limits: {cycles: 600000, extrapolate_above: 300000}
objectives: [luts, cycles]
constraints: {code_bytes: {max: 16 KiB}}
published:
  source: An example
  differences: These figures are made up.
  figures:
    - {label: rotate, point: {coupling: tight, workload.bytes: 64, system.wait_states: 0}, cycles: 10000}
