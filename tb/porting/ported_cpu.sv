// Stands in for `cdse_cpu`: the same CPU behind the kind of memory system that a real chip may have.
// `../memory_system.hex` holds three settings:
//
//   posts       A register write is acknowledged at once and delivered later. Reads pass it.
//   holds       A store to shared RAM stays in a store buffer, unseen by other masters.
//   line_bytes  Unless it is 0, a write-back cache that no other master sees.
//
// A fence drains the first two. The cache holds all of shared RAM all the time. The host's starts
// dirty, over rubbish in RAM, and the guest's starts stale, so no missing upkeep goes unnoticed.
// A misaligned access, or the invalidation of a dirty line, is written to `faults.txt`.
module ported_cpu #(
    parameter int X_EXT = 0,
    parameter int B_EXT = 0,
    parameter int BOOT_ADDRESS = 0
) (
    input logic clk, rst,
    input logic [31:0] irq,
    output logic instr_req,
    output logic [31:0] instr_addr,
    input logic instr_gnt, instr_rvalid, instr_err,
    input logic [31:0] instr_rdata,
    output logic data_req, data_we,
    output logic [31:0] data_addr, data_wdata,
    output logic [3:0] data_be,
    input logic data_gnt, data_rvalid, data_err,
    input logic [31:0] data_rdata,
    output logic xif_issue_valid, xif_commit_valid, xif_commit_kill, xif_result_ready,
    output logic [31:0] xif_instr, xif_rs1, xif_rs2,
    input logic xif_issue_ready, xif_accept, xif_writeback, xif_result_valid,
    input logic [31:0] xif_result_data
);
  localparam int RAM_BASE = 'h1000, SHARED_END = 'h14_0000, POSTED_CYCLES = 24;
  localparam bit IS_HOST = BOOT_ADDRESS == RAM_BASE;
  // The cache's registers, as in `cache_hooks.h`.
  localparam int RANGE_START = 'h7000_0000, CLEAN = 'h7000_0004, INVALIDATE = 'h7000_0008;

  logic req, gnt, we, rvalid, err;
  logic [3:0] be;
  logic [31:0] addr, wdata, rdata;
  cdse_cpu #(.X_EXT(X_EXT), .B_EXT(B_EXT), .BOOT_ADDRESS(BOOT_ADDRESS)) cpu (
      .*, .data_req(req), .data_gnt(gnt), .data_addr(addr), .data_we(we), .data_be(be),
      .data_wdata(wdata), .data_rvalid(rvalid), .data_rdata(rdata), .data_err(err)
  );

  int settings[3], posts, holds, line_bytes, range_start;
  logic [7:0] view[SHARED_END];  // shared RAM as this CPU sees it
  bit dirty[SHARED_END];
  int held[$];

  function automatic logic [7:0] ram_byte(int at);
    return cdse_system.memory.ram.words[(at-RAM_BASE)/4][8*(at%4)+:8];
  endfunction

  task automatic set_ram_byte(int at, logic [7:0] value);
    cdse_system.memory.ram.words[(at-RAM_BASE)/4][8*(at%4)+:8] = value;
  endtask

  task automatic fault(string what);
    int file = $fopen("faults.txt", "a");
    $fdisplay(file, "%s near %x", what, cpu.core.id_ex_pipe.pc);
    $fclose(file);
  endtask

  function automatic int calls_end();
    return cdse_system.calls_base + 4 * cdse_system.dump_words;
  endfunction

  task automatic begin_job();
    $readmemh("../memory_system.hex", settings);
    {posts, holds, line_bytes} = {settings[0], settings[1], settings[2]};
    held.delete();
    if (holds != 0 || line_bytes != 0)
      for (int at = RAM_BASE; at < calls_end(); at++) begin
        view[at]  = IS_HOST ? ram_byte(at) : 8'h3c;
        dirty[at] = IS_HOST && line_bytes != 0;
        if (dirty[at] && at >= cdse_system.calls_base) set_ram_byte(at, ~view[at]);
      end
  endtask

  task automatic upkeep(int bytes, bit cleans);
    for (int line = range_start & -line_bytes; line < range_start + bytes; line += line_bytes) begin
      bit is_dirty = 0;
      for (int at = line; at < line + line_bytes; at++) is_dirty |= dirty[at];
      if (is_dirty && !cleans) fault("a dirty line was invalidated");
      for (int at = line; at < line + line_bytes; at++) begin
        if (!cleans) view[at] = ram_byte(at);
        else if (is_dirty) set_ram_byte(at, view[at]);
        dirty[at] = 0;
      end
    end
  endtask

  task automatic drain_stores();
    while (held.size() != 0) begin
      int at = held.pop_front();
      set_ram_byte(at, view[at]);
      dirty[at] = 0;
    end
  endtask

  task automatic access_shared_ram();
    logic [31:0] word;
    for (int lane = 0; lane < 4; lane++) begin
      int at = (addr & ~3) + lane;
      if (we && be[lane]) begin
        if (line_bytes == 0 && !dirty[at]) held.push_back(at);
        view[at]  = wdata[8*lane+:8];
        dirty[at] = 1;
      end
      word[8*lane+:8] = line_bytes != 0 || dirty[at] ? view[at] : ram_byte(at);
    end
    rdata <= word;
    // The job's last store. The bench then reads RAM, and must find what the CPU would.
    if (we && addr == cdse_system.calls_base) begin
      drain_stores();
      if (line_bytes != 0) for (int at = addr; at < calls_end(); at++) set_ram_byte(at, view[at]);
    end
  endtask

  // One access at a time goes out: the CPU's own, or the oldest posted write once it is due.
  logic began, busy, is_cpus, fenced;
  logic [67:0] posted[16];
  logic [3:0] oldest, next;
  int now, due[16];
  wire any_posted = oldest != next;
  wire delivers = any_posted && now >= due[oldest];
  assign gnt = !busy && !delivers && !(fenced && any_posted) && 4'(next + 1) != oldest;

  always @(posedge clk) begin
    now <= now + 1;
    {rvalid, err} <= '0;
    if (!any_posted) fenced <= 0;
    if (cpu.core.fencei_flush_req_o) begin  // which this CPU raises for any fence
      fenced <= 1;
      drain_stores();
    end
    if (data_gnt) data_req <= 0;
    if (data_rvalid) {busy, rvalid, err, rdata} <= {1'b0, is_cpus, data_err, data_rdata};

    if (rst) {began, busy, fenced, data_req, rvalid, oldest, next, now} <= '0;
    else if (!began) begin
      began <= 1;
      begin_job();
    end else if (delivers && !busy) begin
      {data_addr, data_be, data_wdata} <= posted[oldest];
      {data_req, data_we, busy, is_cpus} <= 4'b1110;
      oldest <= oldest + 1;
    end else if (req && gnt) begin
      if (cpu.core.load_store_unit_i.misaligned_access) fault("a misaligned access");
      rvalid <= 1;
      if (addr == RANGE_START) range_start = wdata;
      else if (addr == CLEAN || addr == INVALIDATE) upkeep(wdata, addr == CLEAN);
      else if (addr >= RAM_BASE && addr < calls_end() && (holds != 0 || line_bytes != 0))
        access_shared_ram();
      else if (posts != 0 && we && addr[31:28] == 4) begin
        posted[next] <= {addr, be, wdata};
        due[next] <= now + POSTED_CYCLES;
        next <= next + 1;
      end else begin
        {data_addr, data_we, data_be, data_wdata} <= {addr, we, be, wdata};
        {data_req, busy, is_cpus, rvalid} <= 4'b1110;
      end
    end
  end
endmodule
