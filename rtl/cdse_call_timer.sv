// Times each call between its two markers, and watches the stack.
// `calls.txt` gets a line for each call: its cycles, and the bytes of stack that it used.
module cdse_call_timer
  import cdse_constants::*;
(
    input logic clk,
    input logic rst,
    input logic counting_starts,
    input logic counting_ends,
    input logic [63:0] cycle,
    input logic [11:0] marker,
    input logic [31:0] sp,
    input logic [31:0] stack_floor,

    output logic counts,  // this cycle is one of a call's
    output logic overflowed
);
  logic in_call;
  logic [63:0] call_began;
  logic [31:0] lowest_sp;
  int file;
  assign counts = in_call && !rst && marker != MARKER_CALL_ENDS;

  always @(posedge clk) begin
    if (sp < lowest_sp) lowest_sp <= sp;
    if (counts && sp < stack_floor) overflowed <= 1;
    if (marker == MARKER_CALL_BEGINS) begin
      call_began <= cycle + 1;
      lowest_sp <= sp;
      in_call <= 1;
    end
    if (marker == MARKER_CALL_ENDS) begin
      if (!rst) $fdisplay(file, "%0d %0d", cycle - call_began, sp - lowest_sp);
      in_call <= 0;
    end
    if (counting_starts) begin
      file = $fopen("calls.txt", "w");
      {in_call, overflowed} <= '0;
    end
    if (counting_ends) $fclose(file);
  end
endmodule
