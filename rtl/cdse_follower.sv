// Follows one CPU through its retire port: the markers that it gives, and three of its registers.
// Of the WIDTH instructions that may retire in a cycle, the oldest is number 0. Each sees in `ra`
// and `a0` what those before it wrote.
module cdse_follower #(
    parameter int WIDTH = 1
) (
    input logic clk,
    input logic rst,

    input logic [WIDTH-1:0]       retires,
    input logic [WIDTH-1:0][31:0] instruction,
    input logic [WIDTH-1:0][ 4:0] rd,
    input logic [WIDTH-1:0][31:0] value,

    output logic [WIDTH-1:0][11:0] markers,  // or 0
    output logic [           11:0] marker,   // the first of those
    output logic [WIDTH-1:0][31:0] ra,
    output logic [WIDTH-1:0][31:0] a0,
    output logic [           31:0] sp
);
  // Firmware signals with hint instructions, `slti x0, x0, N`. Unlike a store, a hint takes one
  // cycle whatever the memory does.
  localparam logic [19:0] SLTI_X0_X0 = 20'h02013;
  logic [31:0] earlier_ra, earlier_a0;

  always_comb begin
    marker = 0;
    {ra[0], a0[0]} = {earlier_ra, earlier_a0};
    for (int n = 0; n < WIDTH; n++) begin
      markers[n] = retires[n] && instruction[n][19:0] == SLTI_X0_X0 ? instruction[n][31:20] : 0;
      if (marker == 0) marker = markers[n];
    end
    for (int n = 1; n < WIDTH; n++) begin
      ra[n] = rd[n-1] == 1 ? value[n-1] : ra[n-1];
      a0[n] = rd[n-1] == 10 ? value[n-1] : a0[n-1];
    end
  end

  always @(posedge clk)
    if (rst) {earlier_ra, sp, earlier_a0} <= '0;
    else
      for (int n = 0; n < WIDTH; n++)
        if (retires[n])
          case (rd[n])
            1: earlier_ra <= value[n];
            2: sp <= value[n];
            10: earlier_a0 <= value[n];
            default: ;
          endcase
endmodule
