// The simulated chip: CPU, RAM and the generated subsystem, with the clock and the counters.
// Everything that happens each cycle is here, so that Python can sleep through a job.
// The generator defines the two probes, as expressions over the subsystem's own signals.
`ifndef CDSE_COMPUTING
`define CDSE_COMPUTING 0
`endif
`ifndef CDSE_STALLS
`define CDSE_STALLS 0
`endif

module cdse_system #(
    parameter int X_EXT = 0,
    parameter int B_EXT = 0,
    parameter int BOOT_ADDRESS = 0,
    parameter int BUS_BITS = 32,
    parameter int GUEST_BASE = 0,
    parameter int GUEST_BYTES = 4,
    parameter int RAM_BASE = 0,
    parameter int RAM_END = 4,
    parameter int CODE_BYTES = 2
);
  // Set by the bench, which then raises `run`, waits for `halted` and lowers `run`.
  logic run  /*verilator public_flat_rw*/ = 0;
  logic [7:0] wait_states  /*verilator public_flat_rw*/;
  logic [15:0] rival_share  /*verilator public_flat_rw*/;  // of the data port, in 65,536ths
  logic [31:0] stall_seed  /*verilator public_flat_rw*/;  // 0: no random stalls
  logic [31:0] interrupt_seed  /*verilator public_flat_rw*/;  // 0: no stray interrupts
  logic [63:0] cycle_budget  /*verilator public_flat_rw*/;
  logic [31:0] stack_floor  /*verilator public_flat_rw*/;
  logic [31:0] calls_base  /*verilator public_flat_rw*/;
  logic [31:0] dump_words  /*verilator public_flat_rw*/;
  logic [3:0][31:0] traced  /*verilator public_flat_rw*/;  // addresses of functions, or 0

  logic halted  /*verilator public_flat_rd*/ = 0;
  logic overflowed  /*verilator public_flat_rd*/;
  logic [31:0] last_pc  /*verilator public_flat_rd*/;
  logic [31:0] stray_interrupts  /*verilator public_flat_rd*/;
  logic [63:0] cycle  /*verilator public_flat_rd*/;

  logic clk = 0;
  logic rst = 1;
  always #5 clk = !clk;

  logic instr_req, instr_rvalid, instr_err;
  logic [31:0] instr_addr, instr_rdata;
  logic ram_req, ram_gnt, ram_we, ram_rvalid, ram_err;
  logic [31:0] ram_addr;
  logic [BUS_BITS/8-1:0] ram_be;
  logic [BUS_BITS-1:0] ram_wdata, ram_rdata;

  logic [31:0] stall_noise, interrupt_noise, rival_noise;
  logic stray_irq;
  // Copies of two settings. Verilator evaluates all logic that depends on a signal which the bench
  // may write at every clock edge, and through the grant that is much of the CPU.
  logic [7:0] job_wait_states;
  logic [15:0] job_rival_share;

  // Firmware signals with hint instructions, `slti x0, x0, N`, seen as they retire. Unlike a
  // store, a hint takes one cycle whatever the memory does. `start.S` has the same numbers.
  localparam logic [11:0] CALL_BEGINS = 1, CALL_ENDS = 2, HALT = 3, STRAY_HANDLED = 4, READY = 5;
  // These go to `events.txt`, with a0 and the cycles counted so far; see `sim/events.py`.
  localparam logic [11:0] FIRST_EVENT = 6, SWITCH = 10, API_CALL = 11, LAST_EVENT = 14;
  localparam int FIRST_TRACED = 16;
  function automatic logic [11:0] marker_of(logic retires, logic [31:0] instruction);
    return retires && instruction[19:0] == 20'h02013 ? instruction[31:20] : 0;
  endfunction

  localparam logic [2:0] MOVING = 3, AWAITING = 4, UNTIMED = 5, PROGRAM = 6;
  int events;
  logic [7:0] host_doing, doing;
  logic [31:0] guest_stack_bytes = 0;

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
      .completing(chip.guest.core.ex_wb_pipe.instr_valid),
      .pc(chip.guest.core.ex_wb_pipe.pc),
      .doing(guest_doing)
  );
  // While the host waits for it, the time is the guest's. CDSE_GUEST is its number as an owner.
  wire guest_has_it = host_doing[2:0] == AWAITING && host_doing[7:3] == `CDSE_GUEST;
  assign doing = guest_has_it ? {host_doing[7:3], guest_doing[2:0]} : host_doing;

  wire [31:0] guest_depth =
      GUEST_BASE + GUEST_BYTES - chip.guest.core.register_file_wrapper_i.register_file_i.mem[2];
  wire [11:0] guest_marker = marker_of(
      chip.guest.core.wb_valid, chip.guest.core.ex_wb_pipe.instr.bus_resp.rdata
  );
  always @(posedge clk) begin
    if (guest_marker == READY) host_held <= 0;
    if (guest_marker == SWITCH && !rst) $fdisplay(events, "%0d 0 0", SWITCH);
    if (!host_held && guest_depth > guest_stack_bytes) guest_stack_bytes <= guest_depth;
    if (rst) {host_held, guest_stack_bytes} <= {1'b1, 32'd0};
  end
`else
  assign doing = host_doing;
`endif

  cdse_chip #(
      .X_EXT(X_EXT),
      .B_EXT(B_EXT),
      .BOOT_ADDRESS(BOOT_ADDRESS),
      .BUS_BITS(BUS_BITS),
      .GUEST_BASE(GUEST_BASE)
  ) chip (
      .*,
      .timer_irq(stray_irq)
  );

  cdse_ram #(
      .BASE(RAM_BASE),
      .END (RAM_END),
      .BITS(BUS_BITS)
  ) ram (
      .*,
      .wait_states(job_wait_states),
      .taken(rival_noise[15:0] < job_rival_share),
      .hold_grant(&stall_noise[1:0]),
      .hold_response(&stall_noise[9:8]),
      .req(ram_req),
      .gnt(ram_gnt),
      .addr(ram_addr),
      .we(ram_we),
      .be(ram_be),
      .wdata(ram_wdata),
      .rvalid(ram_rvalid),
      .rdata(ram_rdata),
      .err(ram_err)
  );

  cdse_profile #(
      .BASE (RAM_BASE),
      .BYTES(CODE_BYTES)
  ) profile (
      .clk,
      .completing(chip.cpu.core.ex_wb_pipe.instr_valid),
      .pc(chip.cpu.core.ex_wb_pipe.pc),
      .doing(host_doing)
  );

  wire retires = chip.cpu.core.wb_valid;
  wire [11:0] marker = marker_of(retires, chip.cpu.core.ex_wb_pipe.instr.bus_resp.rdata);
  wire [31:0] register_a0 = chip.cpu.core.register_file_wrapper_i.register_file_i.mem[10];
  wire [31:0] register_ra = chip.cpu.core.register_file_wrapper_i.register_file_i.mem[1];
  wire [31:0] sp = chip.cpu.core.register_file_wrapper_i.register_file_i.mem[2];

  function automatic logic [31:0] xorshift(logic [31:0] x);
    x ^= x << 13;
    x ^= x >> 17;
    return x ^ x << 5;
  endfunction

  // A CPU that waits for a transfer waits for the core only while that is at work.
  wire computing = `CDSE_COMPUTING;
  wire held_up = (`CDSE_STALLS) && !retires;
  wire [2:0] activity = held_up ? AWAITING : doing[2:0] == AWAITING && !computing ? MOVING : doing[2:0];

  logic in_call, program_began;
  logic [4:0] last_owner;
  logic [63:0] timed, in_api;
  logic [63:0] spent[256], computed;
  logic [63:0] call_began;
  logic [31:0] lowest_sp;
  int calls;

  always @(posedge clk) begin
    if (!rst) cycle <= cycle + 1;
    stall_noise <= xorshift(stall_noise);
    interrupt_noise <= xorshift(interrupt_noise);
    rival_noise <= xorshift(rival_noise);
    if (in_call && !rst && marker != CALL_ENDS) begin
      spent[{doing[7:3], activity}]++;
      computed += 64'(computing);
      timed += 64'(activity != UNTIMED);
      if (doing[2:0] == PROGRAM) program_began <= 1;
      if (doing[7:3] != 0) last_owner <= doing[7:3];
      if (doing[2:0] < UNTIMED) in_api += 64'(program_began);
      else if (in_api != 0) begin
        $fdisplay(events, "%0d %0d %0d", API_CALL, last_owner, in_api);
        in_api = 0;
      end
      if (marker >= FIRST_EVENT && marker <= LAST_EVENT && marker != API_CALL)
        $fdisplay(events, "%0d %0d %0d", marker, register_a0, timed);
      if (retires && traced != 0)
        for (int n = 0; n < 4; n++)
          if (chip.cpu.core.ex_wb_pipe.pc == traced[n])
            $fdisplay(events, "%0d %0d %0d", FIRST_TRACED + n, register_a0, register_ra);
      if (sp < stack_floor) overflowed <= 1;
    end
    if (&interrupt_noise[4:0]) stray_irq <= 1;
    if (retires) last_pc <= chip.cpu.core.ex_wb_pipe.pc;
    if (sp < lowest_sp) lowest_sp <= sp;

    case (marker)
      CALL_BEGINS: begin
        call_began <= cycle + 1;
        lowest_sp <= sp;
        in_call <= 1;
      end
      CALL_ENDS: begin
        if (!rst) $fdisplay(calls, "%0d %0d", cycle - call_began, sp - lowest_sp);
        in_call <= 0;
      end
      STRAY_HANDLED: begin
        stray_irq <= 0;
        stray_interrupts <= stray_interrupts + 1;
      end
      default: ;
    endcase

    if (rst) begin
      if (!run) halted <= 0;
      else if (!halted) begin
        ram.load("../firmware.bin", RAM_BASE);
        ram.load("calls.bin", calls_base);
        profile.load("../firmware.activities");
`ifdef CDSE_GUEST
        guest_ram.load("../guest.bin", GUEST_BASE);
        guest_profile.load("../guest.activities");
`endif
        calls = $fopen("calls.txt", "w");
        spent = '{default: 0};
        events = $fopen("events.txt", "w");
        {computed, timed, in_api} = '0;
        {rst, cycle, stray_irq, stray_interrupts, in_call, program_began, last_owner, overflowed} <= '0;
        {job_wait_states, job_rival_share} <= {wait_states, rival_share};
        rival_noise <= 32'h9e3779b9;
        stall_noise <= stall_seed;
        interrupt_noise <= interrupt_seed;
      end
    end else if (marker == HALT || cycle >= cycle_budget || overflowed) begin
      $fclose(events);
      $fclose(calls);
      calls = $fopen("spent.txt", "w");
      $fdisplay(calls, "%0d %0d", computed, guest_stack_bytes);
      foreach (spent[n]) if (spent[n] != 0) $fdisplay(calls, "%0d %0d", n, spent[n]);
      $fclose(calls);
      ram.dump("memory.hex", calls_base, dump_words);
      {rst, halted} <= '1;
    end
  end
endmodule
