// A direct-mapped instruction cache between two OBI ports that only read.
//
// Four words share a tag, but each has its own valid bit, so a miss reads just the word that is
// wanted: flash gives no discount for more. A hit is answered in the cycle after its grant, as from
// RAM. A miss is found in that cycle and then asks the flash, so it costs a cycle more than having
// no cache. After a reset, nothing is granted until every tag is cleared.
module cdse_icache #(
    parameter int BYTES = 1024
) (
    input logic clk,
    input logic rst,

    input  logic        cpu_req,
    output logic        cpu_gnt,
    input  logic [31:0] cpu_addr,
    output logic        cpu_rvalid,
    output logic [31:0] cpu_rdata,
    output logic        cpu_err,

    output logic        instr_req,
    input  logic        instr_gnt,
    output logic [31:0] instr_addr,
    input  logic        instr_rvalid,
    input  logic [31:0] instr_rdata,
    input  logic        instr_err
);
  localparam int BITS = $clog2(BYTES);

  logic [31:0] words[BYTES/4];
  logic [35-BITS:0] tags[BYTES/16];
  logic [31:0] word;
  logic [31-BITS:0] tag;
  logic [3:0] valid_words;

  logic clearing, looking, filling;
  logic [31:2] wanted;
  logic [BITS-1:4] cleared;

  wire [3:0] present = tag == wanted[31:BITS] ? valid_words : '0;
  wire hits = looking && present[wanted[3:2]];
  wire fails = instr_rvalid && instr_err;
  // The word that is being written cannot be read in the same cycle.
  wire fill_ends = instr_rvalid && !instr_err && cpu_addr[BITS-1:2] != wanted[BITS-1:2];

  assign cpu_gnt = !clearing && (looking ? hits : !filling || fill_ends);
  assign cpu_rvalid = hits || instr_rvalid;
  assign cpu_rdata = filling ? instr_rdata : word;
  assign cpu_err = fails;
  assign instr_req = looking && !hits;
  assign instr_addr = {wanted, 2'b00};

  wire accepts = cpu_req && cpu_gnt;
  wire asks = instr_req && instr_gnt;
  wire [BITS-1:4] line = clearing ? cleared : wanted[BITS-1:4];
  wire [3:0] now_valid = clearing || fails ? '0 : present | 4'b1 << wanted[3:2];

  always_ff @(posedge clk) begin
    if (clearing || asks || fails) tags[line] <= {wanted[31:BITS], now_valid};
    if (accepts) {tag, valid_words} <= tags[cpu_addr[BITS-1:4]];
  end

  always_ff @(posedge clk) begin
    if (instr_rvalid) words[wanted[BITS-1:2]] <= instr_rdata;
    if (accepts) word <= words[cpu_addr[BITS-1:2]];
  end

  always_ff @(posedge clk) begin
    if (accepts) wanted <= cpu_addr[31:2];
    looking <= accepts || instr_req && !instr_gnt;
    filling <= asks || filling && !instr_rvalid;
    if (clearing) cleared <= cleared + 1;
    if (&cleared) clearing <= 0;
    if (rst) {clearing, looking, filling, cleared} <= {1'b1, 2'b00, (BITS - 4)'(0)};
  end
endmodule
