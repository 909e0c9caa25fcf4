// The CPU and the generated subsystem: everything but the RAM.
// `soc/chip.py` defines the macros.
// With CDSE_GUEST, the subsystem has a CPU of its own, whose memory is outside too.
module cdse_chip #(
    parameter int BUS_BITS = 32
) (
    input logic clk,
    input logic rst,
    input logic timer_irq,
`ifdef CDSE_LINUX
    input logic supervisor_irq,
`endif

`ifdef CDSE_GUEST
    input  logic                  host_held,
    output logic                  guest_instr_req,
    output logic [          31:0] guest_instr_addr,
    input  logic                  guest_instr_rvalid,
    input  logic [          31:0] guest_instr_rdata,
    input  logic                  guest_instr_err,
    output logic                  guest_ram__req,
    input  logic                  guest_ram__gnt,
    output logic [          31:0] guest_ram__addr,
    output logic                  guest_ram__we,
    output logic [BUS_BITS/8-1:0] guest_ram__be,
    output logic [  BUS_BITS-1:0] guest_ram__wdata,
    input  logic                  guest_ram__rvalid,
    input  logic [  BUS_BITS-1:0] guest_ram__rdata,
    input  logic                  guest_ram__err,
`endif

`ifdef CDSE_NOISE  // a TRNG's source is outside too
    output logic noise__enable,
    output logic noise__take,
    input  logic noise__sample,
`endif

`ifdef CDSE_LINE_BYTES  // its caches are filled from main memory
    output logic                    memory_req,
    input  logic                    memory_gnt,
    output logic [            31:0] memory_addr,
    output logic                    memory_we,
    output logic [`CDSE_XLEN/8-1:0] memory_be,
    output logic [  `CDSE_XLEN-1:0] memory_wdata,
    input  logic                    memory_rvalid,
    input  logic [  `CDSE_XLEN-1:0] memory_rdata,
    input  logic                    memory_err,
`else
    output logic        instr_req,
`ifdef CDSE_FLASH
    input  logic        instr_gnt,
`endif
    output logic [31:0] instr_addr,
    input  logic        instr_rvalid,
    input  logic [31:0] instr_rdata,
    input  logic        instr_err,
`endif

    output logic                  ram_req,
    input  logic                  ram_gnt,
    output logic [          31:0] ram_addr,
    output logic                  ram_we,
    output logic [BUS_BITS/8-1:0] ram_be,
    output logic [  BUS_BITS-1:0] ram_wdata,
    input  logic                  ram_rvalid,
    input  logic [  BUS_BITS-1:0] ram_rdata,
    input  logic                  ram_err
);
  logic [31:0] irq;
  logic data_req, data_gnt, data_we, data_rvalid, data_err;
  logic [3:0] data_be;
  logic [31:0] data_addr, data_wdata, data_rdata;
  `CDSE_OFFLOAD_WIRES
`ifndef CDSE_FLASH
  wire instr_gnt = 1;
`endif

  `CDSE_HOST_CPU cpu (
      .*,
`ifdef CDSE_GUEST
      .rst(rst || host_held),
`endif
`ifdef CDSE_LINUX
      .irq(32'(timer_irq) << 7 | 32'(supervisor_irq) << 9)
`else
      .irq(irq | 32'(timer_irq) << 7)
`endif
  );

`ifdef CDSE_GUEST
  logic [31:0] guest_irq, guest_data__addr, guest_data__wdata, guest_data__rdata;
  logic guest_data__req, guest_data__gnt, guest_data__we, guest_data__rvalid, guest_data__err;
  logic [3:0] guest_data__be;

  `CDSE_GUEST_CPU guest (
      .clk,
      .rst,
      .irq(guest_irq),
      .instr_gnt(1'b1),
      .instr_req(guest_instr_req),
      .instr_addr(guest_instr_addr),
      .instr_rvalid(guest_instr_rvalid),
      .instr_rdata(guest_instr_rdata),
      .instr_err(guest_instr_err),
      .data_req(guest_data__req),
      .data_gnt(guest_data__gnt),
      .data_addr(guest_data__addr),
      .data_we(guest_data__we),
      .data_be(guest_data__be),
      .data_wdata(guest_data__wdata),
      .data_rvalid(guest_data__rvalid),
      .data_rdata(guest_data__rdata),
      .data_err(guest_data__err),
      .xif_issue_valid(),
      .xif_instr(),
      .xif_rs1(),
      .xif_rs2(),
      .xif_commit_valid(),
      .xif_commit_kill(),
      .xif_result_ready(),
      .xif_issue_ready('0),
      .xif_accept('0),
      .xif_writeback('0),
      .xif_result_valid('0),
      .xif_result_data('0)
  );
`endif

  cdse_subsystem subsystem (
`ifdef CDSE_GUEST
      .*,
`endif
`ifdef CDSE_NOISE
      .noise__enable,
      .noise__take,
      .noise__sample,
`endif
      `CDSE_OFFLOAD_PORTS
      .clk,
      .rst,
      .irq,
      .data__req(data_req),
      .data__gnt(data_gnt),
      .data__addr(data_addr),
      .data__we(data_we),
      .data__be(data_be),
      .data__wdata(data_wdata),
      .data__rvalid(data_rvalid),
      .data__rdata(data_rdata),
      .data__err(data_err),
      .ram__req(ram_req),
      .ram__gnt(ram_gnt),
      .ram__addr(ram_addr),
      .ram__we(ram_we),
      .ram__be(ram_be),
      .ram__wdata(ram_wdata),
      .ram__rvalid(ram_rvalid),
      .ram__rdata(ram_rdata),
      .ram__err(ram_err)
  );
endmodule
