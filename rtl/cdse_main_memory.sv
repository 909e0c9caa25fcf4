// Shares the RAM's data port between a CPU with caches and the engines, which take turns.
//
// The first word of each burst that is read waits `latency` cycles, and the rest follow at once.
// A burst is a line of the CPU's cache, or an engine's consecutive reads within an aligned group of
// words. The two wait at the same time. Writes are posted, so they do not wait.
module cdse_main_memory #(
    parameter int CPU_BITS = 32,
    parameter int LINE_BYTES = 16,
    parameter int ENGINE_BITS = 32,
    parameter int BURST_WORDS = 8,
    parameter int BITS = 32  // the wider of the two
) (
    input logic clk,
    input logic rst,
    input logic [9:0] latency,

    input  logic                  memory_req,
    output logic                  memory_gnt,
    input  logic [          31:0] memory_addr,
    input  logic                  memory_we,
    input  logic [CPU_BITS/8-1:0] memory_be,
    input  logic [  CPU_BITS-1:0] memory_wdata,
    output logic                  memory_rvalid,
    output logic [  CPU_BITS-1:0] memory_rdata,
    output logic                  memory_err,

    input  logic                     ram_req,
    output logic                     ram_gnt,
    input  logic [             31:0] ram_addr,
    input  logic                     ram_we,
    input  logic [ENGINE_BITS/8-1:0] ram_be,
    input  logic [  ENGINE_BITS-1:0] ram_wdata,
    output logic                     ram_rvalid,
    output logic [  ENGINE_BITS-1:0] ram_rdata,
    output logic                     ram_err,

    output logic              port_req,
    input  logic              port_gnt,
    output logic [      31:0] port_addr,
    output logic              port_we,
    output logic [BITS/8-1:0] port_be,
    output logic [  BITS-1:0] port_wdata,
    input  logic              port_rvalid,
    input  logic [  BITS-1:0] port_rdata,
    input  logic              port_err
);
  logic cpu_asks, engine_asks;
  cdse_first_word #(CPU_BITS / 8, LINE_BYTES * 8 / CPU_BITS) cpu_wait (
      .*, .req(memory_req), .gnt(memory_gnt), .addr(memory_addr), .we(memory_we), .asks(cpu_asks)
  );
  cdse_first_word #(ENGINE_BITS / 8, BURST_WORDS) engine_wait (
      .*, .req(ram_req), .gnt(ram_gnt), .addr(ram_addr), .we(ram_we), .asks(engine_asks)
  );

  logic engines_turn;
  wire for_engine = engine_asks && (engines_turn || !cpu_asks);
  wire [31:0] first_byte = port_addr % (BITS / 8) & -(for_engine ? ENGINE_BITS / 8 : CPU_BITS / 8);
  assign port_req = cpu_asks || engine_asks;
  assign port_addr = for_engine ? ram_addr : memory_addr;
  assign port_we = for_engine ? ram_we : memory_we;
  assign port_be = (for_engine ? (BITS / 8)'(ram_be) : (BITS / 8)'(memory_be)) << first_byte;
  assign port_wdata = (for_engine ? BITS'(ram_wdata) : BITS'(memory_wdata)) << 8 * first_byte;
  assign ram_gnt = port_gnt && for_engine;
  assign memory_gnt = port_gnt && cpu_asks && !for_engine;

  // Whose each response is, and where in the word its bytes begin. The RAM owes four at most.
  logic [4:0] owed[4];
  logic [1:0] added, removed;
  wire is_engines = owed[removed][4];
  wire [BITS-1:0] answer = port_rdata >> 8 * owed[removed][3:0];
  assign {ram_rvalid, ram_rdata, ram_err} =
      {port_rvalid && is_engines, answer[ENGINE_BITS-1:0], port_err};
  assign {memory_rvalid, memory_rdata, memory_err} =
      {port_rvalid && !is_engines, answer[CPU_BITS-1:0], port_err};

  always @(posedge clk) begin
    if (port_req) engines_turn <= for_engine ^ port_gnt;
    if (port_req && port_gnt) begin
      owed[added] <= {for_engine, first_byte[3:0]};
      added <= added + 1;
    end
    if (port_rvalid) removed <= removed + 1;
    if (rst) {engines_turn, added, removed} <= '0;
  end
endmodule

// Lets a master's request ask for the RAM once it has waited, if it begins a burst.
module cdse_first_word #(
    parameter int WORD_BYTES  = 4,
    parameter int BURST_WORDS = 8
) (
    input logic clk,
    input logic rst,
    input logic [9:0] latency,
    input logic req,
    input logic gnt,
    input logic [31:0] addr,
    input logic we,
    output logic asks
);
  logic [31:0] next_word;
  logic [9:0] waited;
  wire [31:0] word = addr / WORD_BYTES;
  wire follows = word == next_word && word % BURST_WORDS != 0;
  assign asks = req && (we || follows || waited >= latency);

  always @(posedge clk) begin
    if (req && !asks) waited <= waited + 1;
    if (gnt) waited <= 0;
    if (gnt && !we) next_word <= word + 1;
    if (rst) {next_word, waited} <= '0;
  end
endmodule
