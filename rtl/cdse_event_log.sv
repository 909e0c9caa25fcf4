// Writes `events.txt`, which `sim/events.py` reads: what a program reports with its markers, the
// cycles of each call of the API, and the calls of the `traced` functions.
module cdse_event_log
  import cdse_constants::*;
#(
    parameter int WIDTH = 1
) (
    input logic clk,
    input logic counting_starts,
    input logic counting_ends,
    input logic counts,
    input logic [3:0] owner,
    input logic [2:0] code_activity,  // what the instruction is for
    input logic [2:0] activity,  // what the cycle counts as
    input logic program_retires,  // perhaps unseen, as the younger of two instructions
    input logic guest_switches,
    input logic [WIDTH-1:0][11:0] markers,
    input logic [WIDTH-1:0] retires,
    input logic [WIDTH-1:0][31:0] pc,
    input logic [WIDTH-1:0][31:0] a0,
    input logic [WIDTH-1:0][31:0] ra,
    input logic [3:0][31:0] traced
);
  logic program_began;
  logic [3:0] last_owner;
  logic [63:0] timed, in_api;
  int file;

  wire is_in_api = code_activity != ACTIVITY_UNTIMED && code_activity != ACTIVITY_PROGRAM;

  function automatic logic is_reported(logic [11:0] marker);
    return marker >= MARKER_REGION_BEGINS && marker <= MARKER_HEAP_BYTES && marker != MARKER_API_CALL;
  endfunction

  always @(posedge clk) begin
    if (guest_switches) $fdisplay(file, "%0d 0 0", MARKER_SWITCH);
    if (counts) begin
      timed += 64'(activity != ACTIVITY_UNTIMED);
      if (code_activity == ACTIVITY_PROGRAM) program_began <= 1;
      if (owner != 0) last_owner <= owner;
      if (is_in_api) in_api += 64'(program_began);
      if ((!is_in_api || program_retires) && in_api != 0) begin
        $fdisplay(file, "%0d %0d %0d", MARKER_API_CALL, last_owner, in_api);
        in_api = 0;
      end
      for (int n = 0; n < WIDTH; n++) begin
        if (is_reported(markers[n])) $fdisplay(file, "%0d %0d %0d", markers[n], a0[n], timed);
        if (retires[n] && traced != 0)
          for (int place = 0; place < 4; place++)
            if (pc[n] == traced[place])
              $fdisplay(file, "%0d %0d %0d", int'(MARKER_FIRST_TRACED) + place, a0[n], ra[n]);
      end
    end
    if (counting_starts) begin
      file = $fopen("events.txt", "w");
      {timed, in_api} = '0;
      {program_began, last_owner} <= '0;
    end
    if (counting_ends) $fclose(file);
  end
endmodule
