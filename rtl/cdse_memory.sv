// The host's memory: one RAM, with the timing of a flash or of a main memory if the chip has that.
module cdse_memory #(
    parameter int BUS_BITS = 32,
    parameter int RAM_BASE = 0,
    parameter int RAM_END  = 4
) (
    input logic clk,
    input logic rst,
    input logic [7:0] wait_states,
    input logic [7:0] fetch_wait_states,
    input logic [31:0] flash_end,
    input logic [9:0] latency,
    input logic rival_has_ram,
    input logic hold_grant,
    input logic hold_response,

`ifdef CDSE_LINE_BYTES
    input  logic                    memory_req,
    output logic                    memory_gnt,
    input  logic [            31:0] memory_addr,
    input  logic                    memory_we,
    input  logic [`CDSE_XLEN/8-1:0] memory_be,
    input  logic [  `CDSE_XLEN-1:0] memory_wdata,
    output logic                    memory_rvalid,
    output logic [  `CDSE_XLEN-1:0] memory_rdata,
    output logic                    memory_err,
`endif

    input  logic        instr_req,
    output logic        instr_gnt,
    input  logic [31:0] instr_addr,
    output logic        instr_rvalid,
    output logic [31:0] instr_rdata,
    output logic        instr_err,

    input  logic                  ram_req,
    output logic                  ram_gnt,
    input  logic [          31:0] ram_addr,
    input  logic                  ram_we,
    input  logic [BUS_BITS/8-1:0] ram_be,
    input  logic [  BUS_BITS-1:0] ram_wdata,
    output logic                  ram_rvalid,
    output logic [  BUS_BITS-1:0] ram_rdata,
    output logic                  ram_err
);
`ifdef CDSE_LINE_BYTES
  localparam int BITS = BUS_BITS > `CDSE_XLEN ? BUS_BITS : `CDSE_XLEN;
`else
  localparam int BITS = BUS_BITS;
`endif
  logic port_req, port_gnt, port_we, port_rvalid, port_err;
  logic [31:0] port_addr;
  logic [BITS/8-1:0] port_be;
  logic [BITS-1:0] port_wdata, port_rdata;

`ifdef CDSE_LINE_BYTES
  cdse_main_memory #(
      .CPU_BITS(`CDSE_XLEN),
      .LINE_BYTES(`CDSE_LINE_BYTES),
      .ENGINE_BITS(BUS_BITS),
      .BURST_WORDS(`CDSE_BURST_WORDS),
      .BITS(BITS)
  ) main_memory (.*);
`else
  assign port_req = ram_req, port_addr = ram_addr, port_we = ram_we;
  assign port_be = ram_be, port_wdata = ram_wdata;
  assign ram_gnt = port_gnt, ram_rvalid = port_rvalid, ram_rdata = port_rdata, ram_err = port_err;
`endif

  logic in_flash, flash_has_data;
`ifdef CDSE_FLASH
  cdse_flash #(BITS) flash (
      .*,
      .wait_states(fetch_wait_states),
      .req(port_req),
      .gnt(port_gnt),
      .addr(port_addr),
      .be(port_be),
      .has_data(flash_has_data)
  );
`else
  assign instr_gnt = 1, in_flash = 0, flash_has_data = 0;
`endif

  cdse_ram #(
      .BASE(RAM_BASE),
      .END (RAM_END),
      .BITS(BITS)
  ) ram (
      .*,
      .instr_req(instr_req && instr_gnt),
      .wait_states(in_flash ? '0 : wait_states),
      .read_only(in_flash),
      .taken(rival_has_ram),
      .hold_grant(hold_grant || in_flash && !flash_has_data),
      .req(port_req),
      .gnt(port_gnt),
      .addr(port_addr),
      .we(port_we),
      .be(port_be),
      .wdata(port_wdata),
      .rvalid(port_rvalid),
      .rdata(port_rdata),
      .err(port_err)
  );
endmodule
