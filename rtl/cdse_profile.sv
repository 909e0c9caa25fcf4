// Follows what a CPU is doing, from the address of the instruction that it is completing.
// `firmware/activity.py` writes the table: an activity in bits 2:0, its owner in bits 6:3, and in
// bit 7 whether the CPU is free.
module cdse_profile
  import cdse_constants::*;
#(
    parameter int BASE  = 0,
    parameter int BYTES = 2
) (
    input logic clk,
    input logic completing,
    input logic [31:0] pc,
    output logic [7:0] doing
);
  logic [7:0] activities[BYTES/2];
  logic [7:0] did;

  wire [7:0] listed = activities[(pc-BASE)/2];
  assign doing = completing && listed[2:0] != ACTIVITY_AS_CALLER ? listed : did;
  always @(posedge clk) did <= doing;

  task automatic load(string name);
    int file = $fopen(name, "rb");
    void'($fread(activities, file));
    $fclose(file);
  endtask
endmodule
