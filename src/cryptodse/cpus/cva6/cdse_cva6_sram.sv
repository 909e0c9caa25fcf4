// Takes the place of CVA6's `sram`, whose own memory is hidden from synthesis.
module sram #(
    parameter int DATA_WIDTH = 64,
    parameter int USER_WIDTH = 1,
    parameter int USER_EN = 0,
    parameter int NUM_WORDS = 1024
) (
    input  logic                         clk_i,
    input  logic                         rst_ni,
    input  logic                         req_i,
    input  logic                         we_i,
    input  logic [$clog2(NUM_WORDS)-1:0] addr_i,
    input  logic [       USER_WIDTH-1:0] wuser_i,
    input  logic [       DATA_WIDTH-1:0] wdata_i,
    input  logic [ (DATA_WIDTH+7)/8-1:0] be_i,
    output logic [       USER_WIDTH-1:0] ruser_o,
    output logic [       DATA_WIDTH-1:0] rdata_o
);
  assign ruser_o = '0;

  for (genvar first = 0; first < DATA_WIDTH; first += 64) begin : bank
    localparam int BITS = DATA_WIDTH - first < 64 ? DATA_WIDTH - first : 64;
    logic [BITS-1:0] words[NUM_WORDS];
    always_ff @(posedge clk_i) if (req_i && !we_i) rdata_o[first+:BITS] <= words[addr_i];
    for (genvar low = 0; low < BITS; low += 8) begin : lane
      localparam int LANE_BITS = BITS - low < 8 ? BITS - low : 8;
      always @(posedge clk_i)
        if (req_i && we_i && be_i[(first+low)/8])
          words[addr_i][low+:LANE_BITS] <= wdata_i[first+low+:LANE_BITS];
    end
  end
endmodule
