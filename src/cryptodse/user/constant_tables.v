// A Yosys techmap rule: a look-up in a constant table becomes one shift for each bit of the result.
// Yosys would write it as a multiplexer for each entry, and an AES of those takes minutes to compile.
(* techmap_celltype = "$bmux" *)
module constant_table (A, S, Y);
  parameter WIDTH = 1, S_WIDTH = 1, _TECHMAP_CONSTMSK_A_ = 0;
  localparam ENTRIES = 1 << S_WIDTH;
  input [WIDTH*ENTRIES-1:0] A;
  input [S_WIDTH-1:0] S;
  output [WIDTH-1:0] Y;
  wire _TECHMAP_FAIL_ = !(&_TECHMAP_CONSTMSK_A_);

  genvar place, entry;
  for (place = 0; place < WIDTH; place = place + 1) begin
    wire [ENTRIES-1:0] column;
    for (entry = 0; entry < ENTRIES; entry = entry + 1) assign column[entry] = A[WIDTH*entry+place];
    assign Y[place] = column[S];
  end
endmodule
