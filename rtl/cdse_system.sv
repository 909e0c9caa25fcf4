// The simulated chip: CPU, RAM and the generated subsystem, with the counters.
// Everything that happens each cycle is here, so that Python can sleep through a job.
// The generator defines the two probes, as expressions over the subsystem's own signals.
`ifndef CDSE_COMPUTING
`define CDSE_COMPUTING 0
`endif
`ifndef CDSE_STALLS
`define CDSE_STALLS 0
`endif

module cdse_system
  import cdse_constants::*;
#(
    parameter int BUS_BITS = 32,
    parameter int RETIRES_AT_ONCE = 1,
    parameter int GUEST_BASE = 0,
    parameter int GUEST_BYTES = 4,
    parameter int RAM_BASE = 0,
    parameter int RAM_END = 4,
    parameter int CODE_BYTES = 2
) (
    input logic clk
);
  // Set by the bench, which then raises `run`, waits for `halted` and lowers `run`.
  logic run  /*verilator public_flat_rw*/ = 0;
  logic [7:0] wait_states  /*verilator public_flat_rw*/;
  logic [7:0] fetch_wait_states  /*verilator public_flat_rw*/;
  logic [9:0] memory_latency  /*verilator public_flat_rw*/;
  logic [31:0] flash_end  /*verilator public_flat_rw*/;
  logic [15:0] rival_share  /*verilator public_flat_rw*/;  // of the data port, in 65,536ths
  logic [31:0] stall_seed  /*verilator public_flat_rw*/;  // 0: no random stalls
  logic [31:0] interrupt_seed  /*verilator public_flat_rw*/;  // 0: no stray interrupts
  logic [1:0] noise_fault  /*verilator public_flat_rw*/;
  logic [63:0] cycle_budget  /*verilator public_flat_rw*/;
  logic [31:0] stack_floor  /*verilator public_flat_rw*/;
  logic [31:0] calls_base  /*verilator public_flat_rw*/;
  logic [31:0] warm_up_calls  /*verilator public_flat_rw*/;
  logic [31:0] dump_words  /*verilator public_flat_rw*/;
  logic [3:0][31:0] traced  /*verilator public_flat_rw*/;  // addresses of functions, or 0

  logic halted  /*verilator public_flat_rd*/ = 0;
  logic overflowed  /*verilator public_flat_rd*/;
  logic [1:0] fault  /*verilator public_flat_rd*/;  // a trap and a bus error that firmware cannot see
  logic [31:0] last_pc  /*verilator public_flat_rd*/;
  logic [31:0] stray_interrupts  /*verilator public_flat_rd*/;
  logic [63:0] cycle  /*verilator public_flat_rd*/;

  logic rst = 1;

  logic instr_req, instr_gnt, instr_rvalid, instr_err;
  logic [31:0] instr_addr, instr_rdata;
  logic ram_req, ram_gnt, ram_we, ram_rvalid, ram_err;
  logic [31:0] ram_addr;
  logic [BUS_BITS/8-1:0] ram_be;
  logic [BUS_BITS-1:0] ram_wdata, ram_rdata;
`ifdef CDSE_LINE_BYTES
  logic memory_req, memory_gnt, memory_we, memory_rvalid, memory_err;
  logic [31:0] memory_addr;
  logic [`CDSE_XLEN/8-1:0] memory_be;
  logic [`CDSE_XLEN-1:0] memory_wdata, memory_rdata;
  assign {instr_req, instr_addr} = '0;
`endif

  // A job starts as the chip leaves reset, and ends in the cycle after it is back in reset.
  logic job_starts = 0, job_ends = 0;
  logic [31:0] stall_noise;
  logic rival_has_ram, stray_irq;
  // Copies of the settings. Verilator evaluates all logic that depends on a signal which the bench
  // may write at every clock edge, and through the grant that is much of the CPU.
  logic [7:0] job_wait_states;
  logic [9:0] job_latency;

  logic [7:0] program_doing, host_doing, doing;  // as cdse_profile gives them
  logic [31:0] guest_stack_bytes = 0;
  logic guest_switches;

  // Under Linux the firmware is a user process, and all that follows it sees only that process.
`ifdef CDSE_LINUX
  logic time_passes  /*verilator public_flat_rw*/;
  logic [31:0] driver_base  /*verilator public_flat_rw*/;
  logic timer_irq, supervisor_irq, process_starts, halts, wants_snapshot;
  logic main_req, main_gnt, main_rvalid, main_err;
  logic [63:0] main_rdata;
  cdse_linux_devices devices (.*, .job_bytes(4 * dump_words), .engine_irq(chip.irq != 0));

  logic [7:0] kernel_doing;
  cdse_kernel_profile kernel_profile (
      .*,
      .privilege(chip.cpu.privilege),
      .asleep(chip.cpu.asleep),
      .completing(chip.cpu.retire_pending),
      .pc(chip.cpu.retire_pc[0]),
      .doing(kernel_doing)
  );
  wire in_program = chip.cpu.privilege == 0;
  wire sleeps_in_kernel = host_doing == ASLEEP;
  assign host_doing = in_program ? program_doing : kernel_doing;
`else
  wire timer_irq = stray_irq, process_starts = job_starts;
  wire in_program = 1, sleeps_in_kernel = 0, halts = 0;
  assign host_doing = program_doing;
`endif

`ifdef CDSE_GUEST
  logic host_held;
  logic guest_instr_req, guest_instr_rvalid, guest_instr_err;
  logic [31:0] guest_instr_addr, guest_instr_rdata, guest_ram__addr;
  logic guest_ram__req, guest_ram__gnt, guest_ram__we, guest_ram__rvalid, guest_ram__err;
  logic [BUS_BITS/8-1:0] guest_ram__be;
  logic [BUS_BITS-1:0] guest_ram__wdata, guest_ram__rdata;

  cdse_ram #(
      .BASE(GUEST_BASE),
      .END (GUEST_BASE + GUEST_BYTES),
      .BITS(BUS_BITS)
  ) guest_ram (
      .clk,
      .rst,
      .wait_states('0),
      .taken('0),
      .hold_grant(&stall_noise[17:16]),
      .hold_response(&stall_noise[25:24]),
      .read_only('0),
      .instr_req(guest_instr_req),
      .instr_addr(guest_instr_addr),
      .instr_rvalid(guest_instr_rvalid),
      .instr_rdata(guest_instr_rdata),
      .instr_err(guest_instr_err),
      .req(guest_ram__req),
      .gnt(guest_ram__gnt),
      .addr(guest_ram__addr),
      .we(guest_ram__we),
      .be(guest_ram__be),
      .wdata(guest_ram__wdata),
      .rvalid(guest_ram__rvalid),
      .rdata(guest_ram__rdata),
      .err(guest_ram__err)
  );

  logic [7:0] guest_doing;
  cdse_profile #(
      .BASE (GUEST_BASE),
      .BYTES(GUEST_BYTES)
  ) guest_profile (
      .clk,
      .completing(chip.guest.retire_pending),
      .pc(chip.guest.retire_pc),
      .doing(guest_doing)
  );
  // While the host waits for it, the time is the guest's. CDSE_GUEST is its number as an owner.
  wire awaits_guest = host_doing[2:0] == ACTIVITY_AWAITING && host_doing[6:3] == `CDSE_GUEST;
  wire guest_has_it = awaits_guest || sleeps_in_kernel && !chip.guest.asleep;
  assign doing = guest_has_it ? {host_doing[7:3], guest_doing[2:0]} : host_doing;

  logic [11:0] guest_marker;
  logic [31:0] guest_sp;
  cdse_follower guest_follower (
      .clk,
      .rst,
      .retires(chip.guest.retire_valid),
      .instruction(chip.guest.retire_instruction),
      .rd(chip.guest.retire_rd),
      .value(chip.guest.retire_value),
      .markers(),
      .marker(guest_marker),
      .ra(),
      .sp(guest_sp),
      .a0()
  );
  assign guest_switches = guest_marker == MARKER_SWITCH && !rst;

  wire [31:0] guest_depth = GUEST_BASE + GUEST_BYTES - guest_sp;
  always @(posedge clk) begin
    if (guest_marker == MARKER_READY) host_held <= 0;
    if (!rst && !host_held && guest_depth > guest_stack_bytes) guest_stack_bytes <= guest_depth;
    if (rst) host_held <= 1;
    if (job_starts) guest_stack_bytes <= 0;
  end
`else
  assign doing = host_doing;
  assign guest_switches = 0;
`endif

`ifdef CDSE_NOISE
  logic noise__enable, noise__take, noise__sample;
`endif

  cdse_chip #(
      .BUS_BITS(BUS_BITS)
  ) chip (.*);

  cdse_memory #(
      .BUS_BITS(BUS_BITS),
      .RAM_BASE(RAM_BASE),
      .RAM_END (RAM_END)
  ) memory (
      .*,
`ifdef CDSE_LINUX
      .memory_req(main_req),
      .memory_gnt(main_gnt),
      .memory_rvalid(main_rvalid),
      .memory_rdata(main_rdata),
      .memory_err(main_err),
`endif
      .wait_states(job_wait_states),
      .latency(job_latency),
      .hold_grant(&stall_noise[1:0]),
      .hold_response(&stall_noise[9:8])
  );

  wire [RETIRES_AT_ONCE-1:0] retires = in_program ? chip.cpu.retire_valid : '0;
  wire [RETIRES_AT_ONCE-1:0][31:0] pc = chip.cpu.retire_pc;
  logic [RETIRES_AT_ONCE-1:0][31:0] ra, a0;
  logic [RETIRES_AT_ONCE-1:0][11:0] markers;
  logic [11:0] marker;
  logic [31:0] sp;
  cdse_follower #(RETIRES_AT_ONCE) follower (
      .*,
      .instruction(chip.cpu.retire_instruction),
      .rd(chip.cpu.retire_rd),
      .value(chip.cpu.retire_value)
  );

  cdse_profile #(
      .BASE (RAM_BASE),
      .BYTES(CODE_BYTES)
  ) profile (
      .clk,
      .completing(chip.cpu.retire_pending && in_program),
      .pc(pc[0]),
      .doing(program_doing)
  );
  wire has_younger = RETIRES_AT_ONCE > 1 && retires[RETIRES_AT_ONCE-1];
  wire [31:0] younger_pc = has_younger ? pc[RETIRES_AT_ONCE-1] : RAM_BASE;
  wire [7:0] younger_doing = profile.activities[(younger_pc-RAM_BASE)/2];
  wire program_retires = has_younger && younger_doing[2:0] == ACTIVITY_PROGRAM;

  // A CPU that waits for a transfer waits for the core only while that is at work.
  wire computing = `CDSE_COMPUTING;
  wire held_up = (`CDSE_STALLS) && !1'(chip.cpu.retire_valid);
  wire is_free = doing[7];
  wire [3:0] owner = doing[6:3];
  wire [2:0] code_activity = doing[2:0];
  logic [2:0] activity;
  always_comb
    if (held_up) activity = ACTIVITY_AWAITING;
    else if (code_activity == ACTIVITY_AWAITING && !computing) activity = ACTIVITY_MOVING;
    else activity = code_activity;

  cdse_disturbance disturbance (.*, .stray_handled(marker == MARKER_STRAY_HANDLED));

  // Counting starts with the job, and afresh once the calls that warm the caches have ended.
  logic counts, counting_starts = 0, counting_ends = 0, warmed = 0;
  logic [31:0] calls_to_warm;
`ifdef CDSE_NOISE
  logic [1:0] job_noise_fault;
  always @(posedge clk) if (job_starts) job_noise_fault <= noise_fault;
  cdse_noise_model noise (
      .clk,
      .rst(rst || counting_starts),
      .fault(job_noise_fault),
      .take(noise__take),
      .sample(noise__sample)
  );
`endif
  // A chip that stays alive between jobs pauses. No time passes while `sim/live.py` reads what the
  // calls left, and writes the next ones. It is told through one pipe, and answers through another.
  logic [1:0] pausing = 0;
  task automatic exchange_calls();
    int pipe;
    memory.ram.dump("memory.hex", calls_base, dump_words);
    pipe = $fopen("paused", "w");
    $fdisplay(pipe);
    $fclose(pipe);
    pipe = $fopen("resume", "r");
    if ($fscanf(pipe, "%d %d", dump_words, cycle_budget) != 2) cycle_budget = 0;
    $fclose(pipe);
    memory.ram.load("calls.bin", calls_base);
  endtask

  cdse_call_timer call_timer (.*);
  cdse_cycle_counters cycle_counters (.*);
  cdse_event_log #(RETIRES_AT_ONCE) event_log (
      .*,
      .owner(in_program ? owner : program_doing[6:3]),
      .code_activity(in_program ? code_activity : program_doing[2:0])
  );

  always @(posedge clk) begin
    if (!rst) cycle <= cycle + 1;
    if (retires[0] && !rst) last_pc <= pc[0];
    if (!rst) fault <= fault | 2'(`CDSE_FAULT);
    {job_starts, job_ends, counting_ends, warmed} <= '0;
    counting_starts <= warmed;
    pausing <= pausing << 1;

    if (!rst) begin
      if (marker == MARKER_HALT || halts || cycle >= cycle_budget || overflowed || fault != 0) begin
        {rst, job_ends, counting_ends} <= '1;
      end else if (marker == MARKER_PAUSE) begin
        {counting_ends, pausing[0]} <= '1;
      end else if (pausing[1]) begin
        exchange_calls();
        cycle <= 0;
        counting_starts <= 1;
      end else if (marker == MARKER_CALL_ENDS && calls_to_warm != 0) begin
        calls_to_warm <= calls_to_warm - 1;
        if (calls_to_warm == 1) {counting_ends, warmed} <= '1;
      end
    end else if (job_ends) begin
      memory.ram.dump("memory.hex", calls_base, dump_words);
`ifdef CDSE_LINUX
      if (wants_snapshot) memory.ram.dump_snapshot("snapshot.bin", calls_base);
`endif
      halted <= 1;
    end else if (job_starts) begin
`ifdef CDSE_LINUX
      memory.ram.load_snapshot("../snapshot.bin");
      kernel_profile.load("../kernel.activities", "../driver.activities");
`else
      memory.ram.load("../firmware.bin", RAM_BASE);
`endif
      memory.ram.load("calls.bin", calls_base);
      profile.load("../firmware.activities");
`ifdef CDSE_GUEST
      guest_ram.load("../guest.bin", GUEST_BASE);
      guest_profile.load("../guest.activities");
`endif
      {job_wait_states, job_latency} <= '0;
      calls_to_warm <= warm_up_calls;
      {rst, cycle, fault} <= '0;
    end else if (!run) halted <= 0;
    else if (!halted) {job_starts, counting_starts} <= '1;

    if (process_starts) {job_wait_states, job_latency} <= {wait_states, memory_latency};
  end
endmodule
