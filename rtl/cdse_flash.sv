// The timing of a flash, 32 bits wide, that holds the addresses below `flash_end`.
// It reads one word at a time, for a fetch or for the data port, and each waits `wait_states`
// cycles. The data port goes first, unless a fetch has begun. The contents are in `cdse_ram`.
module cdse_flash #(
    parameter int BITS = 32
) (
    input logic clk,
    input logic rst,
    input logic [7:0] wait_states,
    input logic [31:0] flash_end,

    input  logic        instr_req,
    input  logic [31:0] instr_addr,
    output logic        instr_gnt,

    input  logic              req,
    input  logic              gnt,
    input  logic [      31:0] addr,
    input  logic [BITS/8-1:0] be,
    output logic              in_flash,
    output logic              has_data
);
  logic [10:0] fetch_waited, data_waited, data_cycles;
  always_comb begin
    data_cycles = 0;
    for (int part = 0; part < BITS / 32; part++)
      if (be[4*part+:4] != 0) data_cycles += 11'(wait_states) + 1;
  end

  assign in_flash = addr < flash_end;
  wire reads_data = req && in_flash && fetch_waited == 0;
  wire fetches = instr_req && instr_addr < flash_end;
  assign has_data = reads_data && data_waited + 1 >= data_cycles;
  assign instr_gnt = !fetches || !reads_data && fetch_waited >= wait_states;

  always @(posedge clk) begin
    fetch_waited <= fetches && !reads_data && !instr_gnt ? fetch_waited + 1 : 0;
    if (!reads_data || gnt) data_waited <= 0;
    else if (!has_data) data_waited <= data_waited + 1;
    if (rst) {fetch_waited, data_waited} <= '0;
  end
endmodule
