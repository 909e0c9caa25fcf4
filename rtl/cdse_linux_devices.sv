// What Linux needs besides the CPU and its RAM: a timer, a PLIC with one source and a console.
// They lie on the CPU's port to main memory, past the RAM's end, and answer in the next cycle.
// `interfaces/linux_devices.py` has their addresses.
//
// The PLIC keeps no claim. Its source is a level, which a handler lowers with interrupts masked.
module cdse_linux_devices
  import cdse_constants::*;
(
    input logic clk,
    input logic rst,
    input logic job_starts,
    input logic job_ends,
    input logic time_passes,
    input logic [31:0] job_bytes,
    input logic engine_irq,

    output logic timer_irq,
    output logic supervisor_irq,
    output logic process_starts,
    output logic halts,
    output logic wants_snapshot,

    input  logic        memory_req,
    output logic        memory_gnt,
    input  logic [31:0] memory_addr,
    input  logic        memory_we,
    input  logic [ 7:0] memory_be,
    input  logic [63:0] memory_wdata,
    output logic        memory_rvalid,
    output logic [63:0] memory_rdata,
    output logic        memory_err,

    output logic        main_req,
    input  logic        main_gnt,
    input  logic        main_rvalid,
    input  logic [63:0] main_rdata,
    input  logic        main_err
);
  logic [63:0] now, alarm, answer;
  logic [31:0] source_priority, enabled, threshold;
  logic [2:0] owed;  // by main memory, whose responses must come first
  logic answers;
  int console;

  wire is_ours = memory_addr >= DEVICE_TIME;
  wire serves = memory_req && is_ours && owed == 0;
  wire [31:0] address = memory_addr + (memory_be[3:0] == 0 ? 4 : 0);
  assign main_req = memory_req && !is_ours;
  assign memory_gnt = main_gnt || serves;
  assign memory_rvalid = main_rvalid || answers;
  assign memory_rdata = answers ? answer : main_rdata;
  assign memory_err = main_err && !answers;

  always @(posedge clk) begin
    owed <= owed + 3'(main_gnt) - 3'(main_rvalid);
    answers <= serves;
    now <= now + 64'(time_passes);
    timer_irq <= now >= alarm;
    supervisor_irq <= engine_irq && enabled[1] && source_priority > threshold;
    {process_starts, halts} <= '0;

    if (serves && memory_we)
      case (address)
        DEVICE_TIME: now <= memory_wdata;
        DEVICE_ALARM: alarm <= memory_wdata;
        DEVICE_CONSOLE: begin
          $fwrite(console, "%c", memory_wdata[7:0]);
          $fflush(console);
        end
        DEVICE_START: process_starts <= 1;
        DEVICE_HALT: halts <= 1;
        DEVICE_SNAPSHOT: {halts, wants_snapshot} <= '1;
        DEVICE_PRIORITY: source_priority <= memory_wdata[63:32];
        DEVICE_ENABLED: enabled <= memory_wdata[31:0];
        DEVICE_THRESHOLD: threshold <= memory_wdata[31:0];
        default: ;
      endcase
    else if (serves)
      case (address)
        DEVICE_TIME: answer <= now;
        DEVICE_ALARM: answer <= alarm;
        DEVICE_JOB_BYTES: answer <= 64'(job_bytes);
        DEVICE_PRIORITY: answer <= {2{source_priority}};
        DEVICE_ENABLED: answer <= {2{enabled}};
        DEVICE_THRESHOLD: answer <= {2{threshold}};
        DEVICE_CLAIM: answer <= {2{32'(supervisor_irq)}};
        default: answer <= 0;
      endcase

    if (rst) begin
      {owed, answers, now, source_priority, enabled, threshold, timer_irq} <= '0;
      alarm <= '1;
    end
    if (job_starts) begin
      console = $fopen("console.txt", "w");
      wants_snapshot <= 0;
    end
    if (job_ends) $fclose(console);
  end
endmodule
