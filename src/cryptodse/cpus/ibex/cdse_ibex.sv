// Ibex with a register file of flip-flops, and no debugger, cache or countermeasures.
module cdse_ibex
  import ibex_pkg::*;
#(
    parameter int RV32B = 0,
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
    input  logic        data_err
);
  logic [4:0] rs1, rs2, rd;
  logic [31:0] rs1_value, rs2_value, rd_value;
  logic writes_rd;
  ibex_mubi_t busy;

  ibex_core #(
      .RV32B(rv32b_e'(RV32B))
  ) core (
      .clk_i(clk),
      .rst_ni(!rst),
      .hart_id_i('0),
      .boot_addr_i(BOOT_ADDRESS),

      .instr_req_o(instr_req),
      .instr_gnt_i(instr_gnt),
      .instr_addr_o(instr_addr),
      .instr_rvalid_i(instr_rvalid),
      .instr_rdata_i(instr_rdata),
      .instr_err_i(instr_err),

      .data_req_o(data_req),
      .data_gnt_i(data_gnt),
      .data_addr_o(data_addr),
      .data_we_o(data_we),
      .data_be_o(data_be),
      .data_wdata_o(data_wdata),
      .data_rvalid_i(data_rvalid),
      .data_rdata_i(data_rdata),
      .data_err_i(data_err),

      .rf_raddr_a_o(rs1),
      .rf_raddr_b_o(rs2),
      .rf_rdata_a_ecc_i(rs1_value),
      .rf_rdata_b_ecc_i(rs2_value),
      .rf_we_wb_o(writes_rd),
      .rf_waddr_wb_o(rd),
      .rf_wdata_wb_ecc_o(rd_value),

      .irq_software_i(1'b0),
      .irq_timer_i(irq[7]),
      .irq_external_i(1'b0),
      .irq_fast_i(irq[30:16]),
      .irq_nm_i(1'b0),

      .ic_tag_rdata_i('{default: '0}),
      .ic_data_rdata_i('{default: '0}),
      .ic_scr_key_valid_i(1'b0),
      .debug_req_i(1'b0),
      .fetch_enable_i(IbexMuBiOn),
      .core_busy_o(busy)
  );

  ibex_register_file_ff registers (
      .clk_i(clk),
      .rst_ni(!rst),
      .test_en_i(1'b0),
      .dummy_instr_id_i(1'b0),
      .dummy_instr_wb_i(1'b0),
      .raddr_a_i(rs1),
      .raddr_b_i(rs2),
      .rdata_a_o(rs1_value),
      .rdata_b_o(rs2_value),
      .we_a_i(writes_rd),
      .waddr_a_i(rd),
      .wdata_a_i(rd_value)
  );

`ifdef CDSE_SIMULATION
  // With no write-back stage, an instruction retires from decode. A jump writes its link register
  // in its last cycle too.
  wire        retire_pending = core.instr_valid_id;
  wire        retire_valid = core.instr_id_done;
  wire [31:0] retire_pc = core.pc_id;
  wire [31:0] retire_instruction = core.instr_rdata_id;
  wire [ 4:0] retire_rd = writes_rd ? rd : '0;
  wire [31:0] retire_value = rd_value;
  wire        asleep = busy == IbexMuBiOff;
`endif
endmodule
