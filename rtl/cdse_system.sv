// The simulated chip: CPU, RAM and the generated subsystem, with the clock and the counters.
// Everything that happens each cycle is here, so that Python wakes only twice per job.
module cdse_system #(
    parameter int X_EXT = 0,
    parameter int B_EXT = 0,
    parameter int BOOT_ADDRESS = 0,
    parameter int RAM_BASE = 0,
    parameter int RAM_END = 4,
    parameter int CALLS_BASE = 0
);
  // Set by the bench, which then raises `run`, waits for `halted` and lowers `run`.
  logic run  /*verilator public_flat_rw*/ = 0;
  logic [7:0] wait_states  /*verilator public_flat_rw*/;
  logic [31:0] stall_seed  /*verilator public_flat_rw*/;  // 0: no random stalls
  logic [31:0] interrupt_seed  /*verilator public_flat_rw*/;  // 0: no stray interrupts
  logic [63:0] cycle_budget  /*verilator public_flat_rw*/;
  logic [31:0] dump_words  /*verilator public_flat_rw*/;

  logic halted  /*verilator public_flat_rd*/ = 0;
  logic [31:0] last_pc  /*verilator public_flat_rd*/;
  logic [31:0] stray_interrupts  /*verilator public_flat_rd*/;
  logic [63:0] cycle  /*verilator public_flat_rd*/;

  logic clk = 0;
  logic rst = 1;
  always #5 clk = !clk;

  logic instr_req, instr_rvalid, instr_err;
  logic [31:0] instr_addr, instr_rdata;
  logic ram_req, ram_gnt, ram_we, ram_rvalid, ram_err;
  logic [3:0] ram_be;
  logic [31:0] ram_addr, ram_wdata, ram_rdata;

  logic [31:0] stall_noise, interrupt_noise;
  logic stray_irq;

  cdse_chip #(
      .X_EXT(X_EXT),
      .B_EXT(B_EXT),
      .BOOT_ADDRESS(BOOT_ADDRESS)
  ) chip (
      .*,
      .timer_irq(stray_irq)
  );

  cdse_ram #(
      .BASE(RAM_BASE),
      .END (RAM_END)
  ) ram (
      .*,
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

  // Firmware signals with hint instructions, `slti x0, x0, N`, seen as they retire. Unlike a
  // store, a hint takes one cycle whatever the memory does. `start.S` has the same numbers.
  localparam logic [11:0] CALL_BEGINS = 1, CALL_ENDS = 2, HALT = 3, STRAY_HANDLED = 4;
  wire retires = chip.cpu.core.wb_valid;
  wire [31:0] retiring = chip.cpu.core.ex_wb_pipe.instr.bus_resp.rdata;
  wire [11:0] marker = retires && retiring[19:0] == 20'h02013 ? retiring[31:20] : 0;
  wire [31:0] sp = chip.cpu.core.register_file_wrapper_i.register_file_i.mem[2];

  function automatic logic [31:0] xorshift(logic [31:0] x);
    x ^= x << 13;
    x ^= x >> 17;
    return x ^ x << 5;
  endfunction

  logic [63:0] call_began;
  logic [31:0] lowest_sp;
  int calls;

  always @(posedge clk) begin
    cycle <= cycle + 1;
    stall_noise <= xorshift(stall_noise);
    interrupt_noise <= xorshift(interrupt_noise);
    if (&interrupt_noise[4:0]) stray_irq <= 1;
    if (retires) last_pc <= chip.cpu.core.ex_wb_pipe.pc;
    if (sp < lowest_sp) lowest_sp <= sp;

    case (marker)
      CALL_BEGINS: begin
        call_began <= cycle + 1;
        lowest_sp  <= sp;
      end
      CALL_ENDS: if (!rst) $fdisplay(calls, "%0d %0d", cycle - call_began, sp - lowest_sp);
      STRAY_HANDLED: begin
        stray_irq <= 0;
        stray_interrupts <= stray_interrupts + 1;
      end
      default: ;
    endcase

    if (rst) begin
      if (!run) halted <= 0;
      else if (!halted) begin
        ram.load("firmware.bin", RAM_BASE / 4);
        ram.load("calls.bin", CALLS_BASE / 4);
        calls = $fopen("calls.txt", "w");
        {rst, cycle, stray_irq, stray_interrupts} <= '0;
        stall_noise <= stall_seed;
        interrupt_noise <= interrupt_seed;
      end
    end else if (marker == HALT || cycle >= cycle_budget) begin
      $fclose(calls);
      ram.dump("memory.hex", CALLS_BASE / 4, dump_words);
      {rst, halted} <= '1;
    end
  end
endmodule
