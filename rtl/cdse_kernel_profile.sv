// As cdse_profile, for the cycles outside the user's process. `linux/activities.py` writes the
// tables. Firmware in machine mode counts as whatever called it.
module cdse_kernel_profile
  import cdse_constants::*;
(
    input logic clk,
    input logic [1:0] privilege,
    input logic asleep,
    input logic completing,
    input logic [31:0] pc,
    input logic [31:0] driver_base,
    output logic [7:0] doing
);
  localparam logic [31:0] KERNEL_BASE = 32'h8000_0000;
  logic [7:0] kernel[1<<22], driver[1<<20];
  logic [7:0] did;

  wire [7:0] listed = pc >= KERNEL_BASE ? kernel[pc[22:1]] : driver[20'((pc-driver_base)/2)];
  wire is_listed = completing && privilege == 1 && listed[2:0] != ACTIVITY_AS_CALLER;
  assign doing = asleep ? ASLEEP : is_listed ? listed : did;
  always @(posedge clk) did <= doing;

  task automatic load(string kernel_name, string driver_name);
    int file = $fopen(kernel_name, "rb");
    void'($fread(kernel, file));
    $fclose(file);
    file = $fopen(driver_name, "rb");
    void'($fread(driver, file));
    $fclose(file);
  endtask
endmodule
