// A model of cdse_noise_source, for simulation only. It is seeded, and has NO ENTROPY.
// `kinds/random/noise.py` explains it, and gives the same samples. Its time moves only when the core
// takes a sample, so the samples do not depend on how fast they are asked for.
module cdse_noise_model (
    input wire clk,
    input wire rst,
    input wire [1:0] fault,  // none, stuck, biased or periodic
    input wire take,
    output reg sample
);
  localparam [63:0] SEED = 64'h9e37_79b9_7f4a_7c15, STEPS = 64'h0d2b_16a1_2317_3b59;
  localparam [63:0] JITTER = {4{16'h3fff}}, PHASES = {4{16'h7fff}};
  localparam [12:0] LOCKED = 13'b1_0011_1000_1011;

  reg [63:0] state, phases;
  reg [12:0] locked;
  wire [3:0] levels = {phases[62], phases[46], phases[30], phases[14]};
  wire [63:0] once = state ^ state << 13;
  wire [63:0] twice = once ^ once >> 7;

  always @* begin
    case (fault)
      2'd0: sample = ^levels;
      2'd1: sample = 1'b0;
      2'd2: sample = |levels[3:1];
      2'd3: sample = locked[0];
    endcase
  end

  always @(posedge clk) begin
    if (rst) begin
      state  <= SEED;
      phases <= 64'd0;
      locked <= LOCKED;
    end else if (take) begin
      state  <= twice ^ twice << 17;
      phases <= (phases + STEPS + (state & JITTER)) & PHASES;
      locked <= {locked[0], locked[12:1]};
    end
  end
endmodule
