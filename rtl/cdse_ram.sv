// On-chip RAM with two OBI ports, for simulation. Any address outside it gets a bus error.
// A fetch is answered in the next cycle. Each data grant waits `wait_states` cycles, and its response follows in the
// next; `hold_grant` and `hold_response` add further stalls. While `taken`, another master has the
// data port, and a request makes no progress. A write that is `read_only` gets a bus error.
module cdse_ram #(
    parameter int BASE = 0,
    parameter int END  = 4,
    parameter int BITS = 32
) (
    input logic clk,
    input logic rst,
    input logic [7:0] wait_states,
    input logic taken,
    input logic hold_grant,
    input logic hold_response,
    input logic read_only,

    input  logic        instr_req,
    input  logic [31:0] instr_addr,
    output logic        instr_rvalid,
    output logic [31:0] instr_rdata,
    output logic        instr_err,

    input  logic              req,
    output logic              gnt,
    input  logic [      31:0] addr,
    input  logic              we,
    input  logic [BITS/8-1:0] be,
    input  logic [  BITS-1:0] wdata,
    output logic              rvalid,
    output logic [  BITS-1:0] rdata,
    output logic              err
);
  localparam int PARTS = BITS / 32;
  logic [31:0] words[(END-BASE)/4];
  wire  [31:0] first = (addr - BASE) / (4 * PARTS) * PARTS;

  function automatic logic is_mapped(logic [31:0] address);
    return address >= BASE && address < END;
  endfunction

  logic [7:0] waited;
  logic [BITS:0] responses[4];
  logic [2:0] added, removed;

  assign gnt = waited >= wait_states && !taken && !hold_grant && 3'(added - removed) != 4;
  assign rvalid = added != removed && !hold_response;
  assign {err, rdata} = responses[removed[1:0]];

  always @(posedge clk) begin
    instr_rvalid <= instr_req && !rst;
    instr_rdata <= words[(instr_addr-BASE)/4];
    instr_err <= !is_mapped(instr_addr);

    if (rvalid) removed <= removed + 1;
    if (req && gnt) begin
      waited <= 0;
      added <= added + 1;
      responses[added[1:0]][BITS] <= !is_mapped(addr) || we && read_only;
      for (int part = 0; part < PARTS; part++)
        responses[added[1:0]][32*part+:32] <= words[first+part];
      if (we && is_mapped(addr) && !read_only)
        for (int lane = 0; lane < BITS / 8; lane++)
          if (be[lane]) words[first+lane/4][8*(lane%4)+:8] <= wdata[8*lane+:8];
    end else if (req && !taken && waited < wait_states) waited <= waited + 1;

    if (rst) {waited, added, removed} <= '0;
  end

  // Words travel most significant byte first: as binary on the way in, as hex on the way out.
  task automatic load(string name, int address);
    int file = $fopen(name, "rb");
    void'($fread(words, file, (address - BASE) / 4));
    $fclose(file);
  endtask

  task automatic dump(string name, int address, int count);
    int file = $fopen(name, "w");
    for (int n = 0; n < count; n++) $fwrite(file, "%08x", words[(address-BASE)/4+n]);
    $fclose(file);
  endtask

  // A snapshot has only the pages that are not all zeros, each after its address.
  localparam int PAGE_WORDS = 1024;

  task automatic load_snapshot(string name);
    logic [31:0] address;
    int file = $fopen(name, "rb");
    for (int n = 0; n < (END - BASE) / 4; n++) words[n] = 0;
    while ($fread(address, file) == 4) void'($fread(words, file, (address - BASE) / 4, PAGE_WORDS));
    $fclose(file);
  endtask

  task automatic dump_snapshot(string name, int end_address);
    int file = $fopen(name, "wb");
    for (int page = 0; page < (end_address - BASE) / 4; page += PAGE_WORDS) begin
      logic [31:0] any = 0;
      for (int n = 0; n < PAGE_WORDS; n++) any |= words[page+n];
      if (any != 0) begin
        $fwrite(file, "%u", 32'(BASE + 4 * page));
        for (int n = 0; n < PAGE_WORDS; n++) $fwrite(file, "%u", words[page+n]);
      end
    end
    $fclose(file);
  endtask
endmodule
