// The CPU and the generated subsystem: everything but the RAM.
module cdse_chip #(
    parameter int X_EXT = 0,
    parameter int B_EXT = 0,
    parameter int BOOT_ADDRESS = 0
) (
    input logic clk,
    input logic rst,
    input logic timer_irq,

    output logic        instr_req,
    output logic [31:0] instr_addr,
    input  logic        instr_rvalid,
    input  logic [31:0] instr_rdata,
    input  logic        instr_err,

    output logic        ram_req,
    input  logic        ram_gnt,
    output logic [31:0] ram_addr,
    output logic        ram_we,
    output logic [ 3:0] ram_be,
    output logic [31:0] ram_wdata,
    input  logic        ram_rvalid,
    input  logic [31:0] ram_rdata,
    input  logic        ram_err
);
  logic [31:0] irq;
  logic data_req, data_gnt, data_we, data_rvalid, data_err;
  logic [3:0] data_be;
  logic [31:0] data_addr, data_wdata, data_rdata;
  logic xif_issue_valid, xif_issue_ready, xif_accept, xif_writeback;
  logic xif_commit_valid, xif_commit_kill, xif_result_valid, xif_result_ready;
  logic [31:0] xif_instr, xif_rs1, xif_rs2, xif_result_data;

  cdse_cpu #(
      .X_EXT(X_EXT),
      .B_EXT(B_EXT),
      .BOOT_ADDRESS(BOOT_ADDRESS)
  ) cpu (
      .*,
      .irq(irq | 32'(timer_irq) << 7),
      .instr_gnt(1'b1)
  );

  cdse_subsystem subsystem (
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
      .ram__err(ram_err),
      .xif__issue_valid(xif_issue_valid),
      .xif__issue_ready(xif_issue_ready),
      .xif__instr(xif_instr),
      .xif__rs1(xif_rs1),
      .xif__rs2(xif_rs2),
      .xif__accept(xif_accept),
      .xif__writeback(xif_writeback),
      .xif__commit_valid(xif_commit_valid),
      .xif__commit_kill(xif_commit_kill),
      .xif__result_valid(xif_result_valid),
      .xif__result_ready(xif_result_ready),
      .xif__result_data(xif_result_data)
  );
endmodule
