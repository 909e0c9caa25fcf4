# Your own CPU beside a built-in one. Here it is PicoRV32, from a package that is installed.
name: own-cpu
cpus:
  picorv32:
    package: pythondata_cpu_picorv32 # leave this out if the sources lie beside the config
    sources: [verilog/picorv32.v]
    top: picorv32_wb
    isa: rv32imc
    defines: {RISCV_FORMAL: 1} # gives it RVFI
    parameters:
      PROGADDR_RESET: 0x1000
      COMPRESSED_ISA: 1
      BARREL_SHIFTER: 1
      ENABLE_FAST_MUL: 1
      ENABLE_DIV: 1
    bus: wishbone
    data_port: wbm_*_? # it has no fetch port, so fetches come here too
    ports: {clock: wb_clk_i, reset: wb_rst_i}
    tie: {irq: 0, pcpi_wr: 0, pcpi_rd: 0, pcpi_wait: 0, pcpi_ready: 0}
workload: {algorithm: sha-256, bytes: 1 KiB}
system: {cpu: [picorv32, cv32e40x]}
designs:
  - coupling: [software, mmio, dma]
