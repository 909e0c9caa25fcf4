# What each bus and its bridges cost a SHA-256 engine.
name: buses
workload:
  algorithm: sha-256
  bytes: [64, 16 KiB]
system:
  bus: [obi, axi, apb, ahb]
designs:
  - coupling: [mmio, dma]
