# Musa's root of trust behind a mailbox: what the mailbox costs, and what an operating system does.
name: rot-mailbox
workload:
  - {algorithm: [sha-256, aes-256-cbc], bytes: [16, 32, 64, 128, 256, 512, 1k, 2k, 4k, 16k]}
  - {algorithm: rsa-1024-pkcs1, operation: [sign, verify]}
designs:
  - coupling: [dma, mailbox]
  - coupling: mailbox
    # The 5,000 cycles are a round guess at a system call and a wake-up. Put in your own.
    system: {os: {copy: true, call_cycles: 5000}}
  - coupling: mailbox  # on their CPU. The latency is a round guess too.
    system: {cpu: cva6, memory_latency: 20, os: {copy: true, call_cycles: 5000}}
x-points:
  - &sha {workload.algorithm: sha-256, coupling: mailbox, system.os.copy: true, system.cpu: cv32e40x}
  - &aes {workload.algorithm: aes-256-cbc, coupling: mailbox, system.os.copy: true, system.cpu: cv32e40x}
  - &rsa {workload.algorithm: rsa-1024-pkcs1, coupling: mailbox, system.os.copy: true, system.cpu: cv32e40x}
published:
  source: Musa et al., Optimizing TLS Cryptographic Operations on RISC-V SoC with OpenTitan RoT
  differences: >
    Theirs is CVA6 under real Linux, with OpenSSL as the software and OpenTitan's engines.
    Ours has an operating system only as a copy and an assumed cost.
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
    - {label: Table 1, point: {<<: *sha, system.cpu: cva6, workload.bytes: 16}, speedup: 0.29, limit_percent: 0.0}
    - {label: Table 1, point: {<<: *sha, system.cpu: cva6, workload.bytes: 512}, speedup: 1.33, limit_percent: 1.3, break_even_bytes: 512}
    - {label: Table 1, point: {<<: *sha, system.cpu: cva6, workload.bytes: 16384}, speedup: 39.8, limit_percent: 48.5}
    - {label: Table 1, point: {<<: *aes, system.cpu: cva6, workload.bytes: 16}, speedup: 0.24, limit_percent: 0.1}
    - {label: Table 1, point: {<<: *aes, system.cpu: cva6, workload.bytes: 128}, speedup: 1.35, limit_percent: 0.9, break_even_bytes: 128}
    - {label: Table 1, point: {<<: *aes, system.cpu: cva6, workload.bytes: 16384}, speedup: 82.45, limit_percent: 54.6}
    - {label: Text, point: {<<: *rsa, workload.operation: sign}, speedup: 1.4}
    - {label: Text, point: {<<: *rsa, workload.operation: verify}, speedup: 1.0}
    - {label: Text, point: {<<: *rsa, system.cpu: cva6, workload.operation: sign}, speedup: 1.4}
    - {label: Text, point: {<<: *rsa, system.cpu: cva6, workload.operation: verify}, speedup: 1.0}
