// Multiplies two polynomials of 256 16-bit coefficients, modulo x^256 + 1 and 2^16.
//
// Operation 0 brings a, and operation 1 brings b and gets the product. That is worked out LANES
// coefficients at a time, from number `base` on. In each cycle one a[i] meets a sliding `window`
// of b, so that lane n adds a[i] * b[base + n - i]. An index below zero wraps, and negates.
module multiplier #(
    parameter int LANES = 8  // 2, 4, 8, 16 or 32
) (
    input  logic        clk,
    input  logic        rst,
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
  localparam int N = 256;

  enum logic [2:0] {IDLE, TAKE_A, TAKE_B, MULTIPLY, GIVE} phase;
  logic [31:0] a[N/2], b[N/2];  // two coefficients to a word
  logic [6:0] word;  // of the operand that comes in, or the product that goes out
  logic [8:0] step;
  logic [LANES-1:0][15:0] window, sums;

  assign cmd_ready = phase == IDLE;
  assign i_ready   = phase == TAKE_A || phase == TAKE_B;
  assign o_valid   = phase == GIVE;
  assign o_payload = sums[1:0];

  // The first LANES - 1 steps only fill the window. Bit 8 of an index says that it is negative.
  wire [8:0] base = {1'b0, word, 1'b0};
  wire [8:0] a_index = step - 9'(LANES - 1);
  wire [8:0] b_index = base - a_index;

  // Three stages: read the words, pick the coefficients, and accumulate.
  logic [31:0] a_word, b_word;
  logic a_is_odd, b_is_odd, negates, was_read, was_picked;
  logic [15:0] factor;
  wire [15:0] b_coefficient = b_is_odd ? b_word[31:16] : b_word[15:0];

  always_ff @(posedge clk) begin
    if (i_valid && phase == TAKE_A) a[word] <= i_payload;
    if (i_valid && phase == TAKE_B) b[word] <= i_payload;
    a_word <= a[a_index[7:1]];
    b_word <= b[b_index[7:1]];
    {a_is_odd, b_is_odd, negates} <= {a_index[0], b_index[0], b_index[8]};
    was_read <= phase == MULTIPLY && !a_index[8];

    factor <= a_is_odd ? a_word[31:16] : a_word[15:0];
    window <= {window[LANES-2:0], negates ? -b_coefficient : b_coefficient};
    was_picked <= was_read;

    if (phase == IDLE) sums <= 0;
    else if (o_valid && o_ready) sums <= sums >> 32;
    else if (was_picked) for (int n = 0; n < LANES; n++) sums[n] <= sums[n] + factor * window[n];
  end

  always_ff @(posedge clk) begin
    step <= phase == MULTIPLY ? step + 1 : 0;
    if (i_valid && i_ready || o_valid && o_ready) word <= word + 1;
    case (phase)
      IDLE: if (cmd_valid) phase <= cmd_payload[26] ? TAKE_B : TAKE_A;
      TAKE_A: if (i_valid && &word) phase <= IDLE;
      TAKE_B: if (i_valid && &word) phase <= MULTIPLY;
      MULTIPLY: if (step == 9'(N + LANES)) phase <= GIVE;
      default: if (o_ready && (word + 1) % (LANES / 2) == 0) phase <= &word ? IDLE : MULTIPLY;
    endcase
    if (rst) begin
      phase <= IDLE;
      word  <= 0;
    end
  end
endmodule
