# A space for judging searches: four engines, each in six or eight forms.
workload:
  program: {sources: [search_engines.c]}
  seeds: 1
designs:
  - engines:
      keccak:
        coupling: [software, tight, mmio, dma]
        firmware: [tuned, portable]
        core: {fold: [1, 25]}
      sha2:
        coupling: [software, tight, mmio, dma]
        firmware: [tuned, portable]
        core: {rounds_per_cycle: [1, 2]}
      aes: {coupling: [software, tight, mmio, dma], core: {datapath_bits: [32, 128]}}
      chacha: {coupling: [software, tight, mmio, dma], core: {quarter_rounds_per_cycle: [1, 4]}}
