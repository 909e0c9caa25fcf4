`include "polynomial.svh"

// CRC-32 on the stream contract. Each command brings a whole message, and gets one beat back.
module crc32 #(
    parameter int BYTES_PER_CYCLE = 1  // 1, 2 or 4
) (
    input  logic        clk,
    input  logic        rst_n,
    input  logic        cmd_valid,
    output logic        cmd_ready,
    input  logic [56:0] cmd_payload,
    input  logic        i_valid,
    output logic        i_ready,
    input  logic [31:0] i_payload,
    output logic        o_valid,
    input  logic        o_ready,
    output logic [31:0] o_payload
);
  logic busy;
  logic [24:0] bytes_left;
  logic [1:0] lane, next_lane;
  logic [31:0] remainder, next_remainder;

  wire ends = bytes_left <= BYTES_PER_CYCLE;
  assign next_lane = lane + 2'(BYTES_PER_CYCLE);
  assign cmd_ready = !busy;
  assign i_ready   = busy && bytes_left != 0 && (ends || next_lane == 0);
  assign o_valid   = busy && bytes_left == 0;
  assign o_payload = ~remainder;

  always_comb begin
    next_remainder = remainder;
    for (int n = 0; n < BYTES_PER_CYCLE; n++)
      if (n < bytes_left) begin
        next_remainder[7:0] ^= i_payload[8*((lane+n)%4)+:8];
        for (int k = 0; k < 8; k++)
          next_remainder = next_remainder >> 1 ^ (next_remainder[0] ? `POLYNOMIAL : 0);
      end
  end

  always_ff @(posedge clk) begin
    if (!busy) begin
      busy <= cmd_valid;
      bytes_left <= cmd_payload[24:0];
      remainder <= '1;
      lane <= 0;
    end else if (o_valid) begin
      busy <= !o_ready;
    end else if (i_valid) begin
      remainder <= next_remainder;
      bytes_left <= ends ? 0 : bytes_left - BYTES_PER_CYCLE;
      lane <= next_lane;
    end
    if (!rst_n) busy <= 0;
  end
endmodule
