// Sends a CPU's accesses to main memory, or from 0x4000_0000 up to the engines' registers.
// From 0x8000_0000 up lies main memory again, for reading it past the caches.
// An access waits while the other side owes a response, which keeps the responses in order.
module cdse_memory_or_registers #(
    parameter int BITS = 32
) (
    input logic clk,
    input logic rst,

    input  logic              req,
    output logic              gnt,
    input  logic [      31:0] addr,
    input  logic              we,
    input  logic [BITS/8-1:0] be,
    input  logic [  BITS-1:0] wdata,
    output logic              rvalid,
    output logic [  BITS-1:0] rdata,
    output logic              err,

    output logic              memory_req,
    input  logic              memory_gnt,
    output logic [      31:0] memory_addr,
    output logic              memory_we,
    output logic [BITS/8-1:0] memory_be,
    output logic [  BITS-1:0] memory_wdata,
    input  logic              memory_rvalid,
    input  logic [  BITS-1:0] memory_rdata,
    input  logic              memory_err,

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
  localparam int MOST_OWED_BY_REGISTERS = 2;
  logic [2:0] owed;
  logic registers_owe, was_too_wide;

  wire for_registers = addr[31:30] == 2'b01;
  wire may_go = owed == 0 || for_registers == registers_owe;
  assign memory_req = req && may_go && !for_registers;
  assign data_req = req && may_go && for_registers && owed < MOST_OWED_BY_REGISTERS;
  assign gnt = memory_req && memory_gnt || data_req && data_gnt;
  assign {memory_addr, memory_we, memory_be, memory_wdata} = {1'b0, addr[30:0], we, be, wdata};

  // A register has 32 bits, so an access to both halves of a wider word gets an error.
  wire is_upper = be[3:0] == 0 && BITS > 32;
  wire is_too_wide = !is_upper && be >> 4 != 0;
  assign data_addr = addr | 4 * is_upper;
  assign data_we = we;
  assign data_be = is_upper ? be[BITS/8-1-:4] : be[3:0];
  assign data_wdata = is_upper ? wdata[BITS-1-:32] : wdata[31:0];

  assign rvalid = memory_rvalid || data_rvalid;
  assign rdata = registers_owe ? {BITS / 32{data_rdata}} : memory_rdata;
  assign err = registers_owe ? data_err || was_too_wide : memory_err;

  always_ff @(posedge clk) begin
    owed <= owed + 3'(gnt) - 3'(rvalid);
    if (gnt) {registers_owe, was_too_wide} <= {for_registers, is_too_wide};
    if (rst) {owed, registers_owe} <= '0;
  end
endmodule
