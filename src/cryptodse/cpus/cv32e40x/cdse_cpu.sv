// CV32E40X with flat ports, no debugger, and the part of its extension interface that we use.
module cdse_cpu
  import cv32e40x_pkg::*;
#(
    parameter int X_EXT = 0,
    parameter int B_EXT = 0,
    parameter int BOOT_ADDRESS = 0
) (
    input logic clk,
    input logic rst,
    input logic [31:0] irq,

    output logic        instr_req,
    input  logic        instr_gnt,
    output logic [31:0] instr_addr,
    input  logic        instr_rvalid,
    input  logic [31:0] instr_rdata,
    input  logic        instr_err,

    output logic        data_req,
    input  logic        data_gnt,
    output logic [31:0] data_addr,
    output logic        data_we,
    output logic [ 3:0] data_be,
    output logic [31:0] data_wdata,
    input  logic        data_rvalid,
    input  logic [31:0] data_rdata,
    input  logic        data_err,

    output logic        xif_issue_valid,
    input  logic        xif_issue_ready,
    output logic [31:0] xif_instr,
    output logic [31:0] xif_rs1,
    output logic [31:0] xif_rs2,
    input  logic        xif_accept,
    input  logic        xif_writeback,
    output logic        xif_commit_valid,
    output logic        xif_commit_kill,
    input  logic        xif_result_valid,
    output logic        xif_result_ready,
    input  logic [31:0] xif_result_data
);
  if_xif xif ();

  assign xif_issue_valid = xif.issue_valid;
  assign xif_instr = xif.issue_req.instr;
  assign xif_rs1 = xif.issue_req.rs[0];
  assign xif_rs2 = xif.issue_req.rs[1];
  assign xif_commit_valid = xif.commit_valid;
  assign xif_commit_kill = xif.commit.commit_kill;
  assign xif_result_ready = xif.result_ready;

  assign xif.issue_ready = xif_issue_ready;
  assign xif.issue_resp = '{accept: xif_accept, writeback: xif_writeback, default: '0};
  assign xif.result_valid = X_EXT != 0 && xif_result_valid;
  assign xif.result = '{data: X_EXT != 0 ? xif_result_data : '0, default: '0};
  assign xif.compressed_ready = 1'b0;
  assign xif.compressed_resp = '0;
  assign xif.mem_valid = 1'b0;
  assign xif.mem_req = '0;

  cv32e40x_core #(
      .X_EXT(X_EXT != 0),
      .B_EXT(b_ext_e'(B_EXT))
  ) core (
      .clk_i(clk),
      .rst_ni(!rst),
      .scan_cg_en_i(1'b0),
      .boot_addr_i(BOOT_ADDRESS),
      .mtvec_addr_i(BOOT_ADDRESS),
      .dm_exception_addr_i('0),
      .dm_halt_addr_i('0),
      .mhartid_i('0),
      .mimpid_patch_i('0),

      .instr_req_o(instr_req),
      .instr_gnt_i(instr_gnt),
      .instr_addr_o(instr_addr),
      .instr_rvalid_i(instr_rvalid),
      .instr_rdata_i(instr_rdata),
      .instr_err_i(instr_err),
      .instr_memtype_o(),
      .instr_prot_o(),
      .instr_dbg_o(),

      .data_req_o(data_req),
      .data_gnt_i(data_gnt),
      .data_addr_o(data_addr),
      .data_we_o(data_we),
      .data_be_o(data_be),
      .data_wdata_o(data_wdata),
      .data_rvalid_i(data_rvalid),
      .data_rdata_i(data_rdata),
      .data_err_i(data_err),
      .data_exokay_i(1'b0),
      .data_memtype_o(),
      .data_prot_o(),
      .data_dbg_o(),
      .data_atop_o(),

      .xif_compressed_if(xif),
      .xif_issue_if(xif),
      .xif_commit_if(xif),
      .xif_mem_if(xif),
      .xif_mem_result_if(xif),
      .xif_result_if(xif),

      .irq_i(irq),
      .wu_wfe_i(1'b0),
      .clic_irq_i(1'b0),
      .clic_irq_id_i('0),
      .clic_irq_level_i('0),
      .clic_irq_priv_i('0),
      .clic_irq_shv_i(1'b0),

      .fencei_flush_req_o(),
      .fencei_flush_ack_i(1'b1),
      .debug_req_i(1'b0),
      .debug_havereset_o(),
      .debug_running_o(),
      .debug_halted_o(),
      .fetch_enable_i(1'b1),
      .mcycle_o(),
      .core_sleep_o()
  );

`ifdef CDSE_SIMULATION
  // The retire port, which is all that the simulation knows of a CPU. `retire_pending` says that an
  // instruction is the next to retire, and `retire_valid` that it does. `retire_rd` is 0 unless it
  // writes a register.
  wire        retire_pending = core.ex_wb_pipe.instr_valid;
  wire        retire_valid = core.wb_valid;
  wire [31:0] retire_pc = core.ex_wb_pipe.pc;
  wire [31:0] retire_instruction = core.ex_wb_pipe.instr.bus_resp.rdata;
  wire [ 4:0] retire_rd = core.rf_we_wb ? core.rf_waddr_wb : '0;
  wire [31:0] retire_value = core.rf_wdata_wb;
  wire        asleep = core.core_sleep_o;  // so its clock could stop
`endif
endmodule
