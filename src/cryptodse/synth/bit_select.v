// A Yosys techmap rule: picking one bit with an index that cannot miss becomes a multiplexer tree.
// Yosys would make a whole shifter of it, and the S-boxes of AES would then take most of a minute.
(* techmap_celltype = "$shiftx" *)
module bit_select (A, B, Y);
  parameter A_SIGNED = 0, B_SIGNED = 0, A_WIDTH = 1, B_WIDTH = 1, Y_WIDTH = 1;
  parameter [B_WIDTH-1:0] _TECHMAP_CONSTMSK_B_ = 0, _TECHMAP_CONSTVAL_B_ = 0;
  localparam BITS = $clog2(A_WIDTH);
  localparam [B_WIDTH-1:0] MAY_BE_SET = ~_TECHMAP_CONSTMSK_B_ | _TECHMAP_CONSTVAL_B_;
  input [A_WIDTH-1:0] A;
  input [B_WIDTH-1:0] B;
  output [Y_WIDTH-1:0] Y;
  localparam FITS = Y_WIDTH == 1 && BITS > 0 && A_WIDTH == 1 << BITS
      && B_WIDTH >= BITS + B_SIGNED && (MAY_BE_SET >> BITS) === 0;
  wire _TECHMAP_FAIL_ = !FITS;

  if (FITS) \$bmux #(.WIDTH(1), .S_WIDTH(BITS)) _TECHMAP_REPLACE_ (.A(A), .S(B[BITS-1:0]), .Y(Y));
endmodule
