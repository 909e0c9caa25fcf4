# Musa's root of trust behind a mailbox, from a process on real Linux. Nothing of the OS is assumed.
name: rot-mailbox-linux
workload:
  - {algorithm: [sha-256, aes-256-cbc], bytes: [16, 32, 64, 128, 256, 512, 1k, 2k, 4k, 16k]}
  - {algorithm: rsa-1024-pkcs1, operation: [sign, verify]}
designs:
  - coupling: mailbox  # theirs sleeps, as the first does. Polling is the best that our stack can do.
    mailbox: {completion: [interrupt, poll]}
# The latency is a round guess at their FPGA's memory.
system: {cpu: cva6, memory_latency: 20, os: {kernel: linux, interface: ioctl}}
synthesis: {target: none}  # rot-mailbox has the areas
x-points:
  - &sha {workload.algorithm: sha-256, mailbox.completion: interrupt}
  - &aes {workload.algorithm: aes-256-cbc, mailbox.completion: interrupt}
  - &rsa {workload.algorithm: rsa-1024-pkcs1, mailbox.completion: interrupt}
published:
  source: Musa et al., Optimizing TLS Cryptographic Operations on RISC-V SoC with OpenTitan RoT
  differences: >
    Both are CVA6 under Linux. Their calls pass through OpenSSL, which is also their software,
    and their engines are OpenTitan's.
  figures:
    - {label: Table 1, point: {<<: *sha, workload.bytes: 16}, speedup: 0.29, limit_percent: 0.0}
    - {label: Table 1, point: {<<: *sha, workload.bytes: 64}, speedup: 0.46, limit_percent: 0.2}
    - {label: Table 1, point: {<<: *sha, workload.bytes: 256}, speedup: 0.78, limit_percent: 0.6}
    - {label: Table 1, point: {<<: *sha, workload.bytes: 512}, speedup: 1.33, limit_percent: 1.3, break_even_bytes: 512}
    - {label: Table 1, point: {<<: *sha, workload.bytes: 1024}, speedup: 1.68, limit_percent: 1.8}
    - {label: Table 1, point: {<<: *sha, workload.bytes: 4096}, speedup: 5.25, limit_percent: 6.3}
    - {label: Table 1, point: {<<: *sha, workload.bytes: 16384}, speedup: 39.8, limit_percent: 48.5}
    - {label: Table 1, point: {<<: *aes, workload.bytes: 16}, speedup: 0.24, limit_percent: 0.1}
    - {label: Table 1, point: {<<: *aes, workload.bytes: 64}, speedup: 0.76, limit_percent: 0.5}
    - {label: Table 1, point: {<<: *aes, workload.bytes: 128}, speedup: 1.35, limit_percent: 0.9, break_even_bytes: 128}
    - {label: Table 1, point: {<<: *aes, workload.bytes: 256}, speedup: 1.52, limit_percent: 1.0}
    - {label: Table 1, point: {<<: *aes, workload.bytes: 1024}, speedup: 14.38, limit_percent: 9.8}
    - {label: Table 1, point: {<<: *aes, workload.bytes: 4096}, speedup: 16.3, limit_percent: 11.1}
    - {label: Table 1, point: {<<: *aes, workload.bytes: 16384}, speedup: 82.45, limit_percent: 54.6}
    - {label: Text, point: {<<: *rsa, workload.operation: sign}, speedup: 1.4}
    - {label: Text, point: {<<: *rsa, workload.operation: verify}, speedup: 1.0}
