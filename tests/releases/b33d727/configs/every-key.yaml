# The keys that no other config here sets.
workload: {algorithm: [shake256, hmac-sha-512, aes-192-ccm], bytes: 1k, output_bytes: 40, key_bytes: 9, messages: 2, direction: decrypt, iv_bytes: 13, aad_bytes: 3, tag_bytes: 8}
designs:
  - {coupling: dma, dma: {completion: interrupt}, core: {offload: permutation, encrypt_only: true}}
  - {coupling: mmio, core: {fold: 50, datapath_bits: 32, sbox: composite}}
system:
  isa: rv32imc_zbb
  bus_bits: 64
  bus_load: 12.5
  clock_mhz: 133
  os: {chunk_bytes: 256, copy: true, call_cycles: 900, chunk_cycles: 70}
synthesis: {target: ecp5, place_and_route: pareto, route_cpu: true}
baseline: portable
search: {strategy: random, budget: 3, seed: 5}
limits: {seconds: 60}
