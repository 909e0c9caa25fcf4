// Wishbone B4 classic to OBI. A single access takes two cycles at least.
// A read that is a `burst` is of a whole line of BURST_WORDS, whose words are all asked for at once.
module cdse_from_wishbone #(
    parameter int BURST_WORDS = 1
) (
    input logic clk,
    input logic rst,

    input  logic        wb_cyc,
    input  logic        wb_stb,
    input  logic [31:0] wb_adr,
    input  logic        wb_we,
    input  logic [ 3:0] wb_sel,
    input  logic [31:0] wb_dat_w,
    input  logic        wb_burst,
    output logic        wb_ack,
    output logic        wb_err,
    output logic [31:0] wb_dat_r,

    output logic        req,
    input  logic        gnt,
    output logic [31:0] addr,
    output logic        we,
    output logic [ 3:0] be,
    output logic [31:0] wdata,
    input  logic        rvalid,
    input  logic [31:0] rdata,
    input  logic        err
);
  localparam int COUNT_BITS = $clog2(BURST_WORDS + 1);
  logic [COUNT_BITS-1:0] asked, answered;
  logic in_burst;

  wire is_burst = asked == 0 ? wb_burst : in_burst;
  wire [COUNT_BITS-1:0] words = is_burst ? COUNT_BITS'(BURST_WORDS) : 1;
  assign req = wb_cyc && wb_stb && asked != words;
  assign addr = is_burst ? wb_adr & -(4 * BURST_WORDS) | 4 * asked : wb_adr & ~32'd3;
  assign {we, be, wdata} = {wb_we, wb_we ? wb_sel : 4'hf, wb_dat_w};
  assign {wb_ack, wb_err, wb_dat_r} = {rvalid && !err, rvalid && err, rdata};

  always_ff @(posedge clk) begin
    in_burst <= is_burst;
    if (req && gnt) asked <= asked + 1;
    if (rvalid) answered <= answered + 1;
    if (rst || rvalid && answered + 1'b1 == words) {asked, answered} <= '0;
  end
endmodule
