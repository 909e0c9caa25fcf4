// A Yosys techmap rule: one bit of a shifted constant becomes a bit select, which means the same.
// Verilator would shift all 256 bits of an S-box's column to get that one.
(* techmap_celltype = "$shift" *)
module table_bit (A, B, Y);
  parameter A_SIGNED = 0, B_SIGNED = 0, A_WIDTH = 1, B_WIDTH = 1, Y_WIDTH = 1;
  parameter _TECHMAP_CONSTMSK_A_ = 0;
  input [A_WIDTH-1:0] A;
  input [B_WIDTH-1:0] B;
  output [Y_WIDTH-1:0] Y;

  if (&_TECHMAP_CONSTMSK_A_ && !A_SIGNED && !B_SIGNED && B_WIDTH <= 10 && Y_WIDTH == 1) begin
    // A select beyond the end would be X, where the shift gives 0.
    wire [2**B_WIDTH-1:0] column = A;
    \$shiftx #(
        .A_SIGNED(0), .B_SIGNED(0), .A_WIDTH(2**B_WIDTH), .B_WIDTH(B_WIDTH), .Y_WIDTH(1)
    ) _TECHMAP_REPLACE_ (.A(column), .B(B), .Y(Y));
  end else
    wire _TECHMAP_FAIL_ = 1;
endmodule
