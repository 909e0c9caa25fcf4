# Which coupling is best on which CPU and memory? CVA6's synthesis takes about a quarter of an hour, once.
name: cpus
workload: {algorithm: [sha3-256, aes-128-gcm], bytes: 1 KiB}
x-designs: &every {coupling: [software, tight, coprocessor, mmio, dma]}
designs:
  - {<<: *every, system: {cpu: [cv32e40x, ibex]}}
  - {<<: *every, system: {cpu: ibex, fetch_wait_states: 3, icache_bytes: [0, 2 KiB]}}
  - {<<: *every, system: {cpu: [vexriscv, cva6], memory_latency: 20, caches: [warm, cold]}}
