// Follows one CPU through its retire port: the marker that it gives, and three of its registers.
// A register shows a new value from the cycle after the instruction that wrote it.
module cdse_follower (
    input logic clk,
    input logic rst,

    input logic        retires,
    input logic [31:0] instruction,
    input logic [ 4:0] rd,
    input logic [31:0] value,

    output logic [11:0] marker,  // or 0
    output logic [31:0] ra,
    output logic [31:0] sp,
    output logic [31:0] a0
);
  // Firmware signals with hint instructions, `slti x0, x0, N`. Unlike a store, a hint takes one
  // cycle whatever the memory does.
  localparam logic [19:0] SLTI_X0_X0 = 20'h02013;
  assign marker = retires && instruction[19:0] == SLTI_X0_X0 ? instruction[31:20] : 0;

  always @(posedge clk)
    if (rst) {ra, sp, a0} <= '0;
    else if (retires)
      case (rd)
        1: ra <= value;
        2: sp <= value;
        10: a0 <= value;
        default: ;
      endcase
endmodule
