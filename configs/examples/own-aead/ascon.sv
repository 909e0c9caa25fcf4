// Ascon-AEAD128 (NIST SP 800-232) on the stream contract, with the commands of an AEAD.
//
// The state is ten 32-bit words, of which the first four are the rate. Each command is a `phase`,
// which moves a word a cycle and pauses while the permutation runs.
module ascon #(
    parameter int ROUNDS_PER_CYCLE = 1  // 1, 2 or 4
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
  localparam logic [5:0] OP_KEY = 0, OP_SEAL = 1, OP_OPEN = 2, OP_AAD = 3, OP_TEXT = 4, OP_TAG = 5;
  localparam logic [63:0] IV = 64'h0000_1000_808c_0001;
  // The first round of each permutation, and the number after the last.
  localparam logic [3:0] TWELVE_ROUNDS = 0, EIGHT_ROUNDS = 4, NO_ROUND = 12;

  enum logic [2:0] {IDLE, KEY, NONCE, KEY_AFTER_NONCE, AAD, END_OF_AAD, TEXT, TAG} phase;
  logic [9:0][31:0] state;
  logic [3:0][31:0] key;
  logic [24:0] bytes_left;
  logic [3:0] round;
  logic [1:0] word;
  logic opening;

  logic [ROUNDS_PER_CYCLE:0][319:0] rounds;
  assign rounds[0] = state;
  for (genvar n = 0; n < ROUNDS_PER_CYCLE; n++) begin : unrolled
    ascon_round one (.number(round + 4'(n)), .state(rounds[n]), .next(rounds[n+1]));
  end

  // A word that is not whole, or is empty, ends its command and holds the padding.
  wire is_whole = bytes_left >= 4;
  wire [31:0] padding = is_whole ? 0 : 32'b1 << 8 * bytes_left[1:0];
  wire [31:0] used = padding - 1;
  wire [31:0] mixed = (state[word] ^ i_payload) & used;
  wire [31:0] plaintext = phase == TEXT && opening ? mixed : i_payload & used;

  wire [5:0] operation = cmd_payload[31:26];
  wire is_free = round == NO_ROUND && (!o_valid || o_ready);
  assign cmd_ready = phase == IDLE && !o_valid;
  assign i_ready   = is_free && bytes_left != 0;
  wire steps = is_free && (i_valid || bytes_left == 0);

  always_ff @(posedge clk) begin
    if (o_ready) o_valid <= 0;
    if (round != NO_ROUND) begin
      state <= rounds[ROUNDS_PER_CYCLE];
      round <= round + 4'(ROUNDS_PER_CYCLE);
    end

    if (cmd_valid && cmd_ready) begin
      bytes_left <= cmd_payload[24:0];
      word <= 0;
      case (operation)
        OP_KEY: begin
          state <= 0;
          phase <= KEY;
        end
        OP_SEAL, OP_OPEN: begin
          state[5:0] <= {key, IV};
          opening <= operation == OP_OPEN;
          phase <= NONCE;
        end
        OP_AAD:  phase <= cmd_payload[24:0] == 0 ? END_OF_AAD : AAD;
        OP_TEXT: phase <= TEXT;
        OP_TAG: begin
          state[7:4] <= state[7:4] ^ key;
          round <= TWELVE_ROUNDS;
          phase <= TAG;
        end
        default: bytes_left <= 0;
      endcase
    end else if (phase != IDLE && steps) begin
      bytes_left <= is_whole ? bytes_left - 4 : 0;
      word <= word + 1;
      case (phase)
        KEY: begin
          key <= {i_payload, key[3:1]};
          if (word == 3) phase <= IDLE;
        end
        NONCE: begin
          state[9:6] <= {i_payload, state[9:7]};
          if (word == 3) begin
            round <= TWELVE_ROUNDS;
            phase <= KEY_AFTER_NONCE;
          end
        end
        KEY_AFTER_NONCE: begin
          state[9:6] <= state[9:6] ^ key;
          phase <= IDLE;
        end
        AAD, TEXT: begin
          for (int n = 0; n < 4; n++) if (word == 2'(n)) state[n] <= state[n] ^ plaintext ^ padding;
          if (is_whole ? word == 3 : phase == AAD) round <= EIGHT_ROUNDS;
          if (!is_whole) phase <= phase == AAD ? END_OF_AAD : IDLE;
          if (phase == TEXT && bytes_left != 0) {o_valid, o_payload} <= {1'b1, mixed};
        end
        END_OF_AAD: begin
          state[9][31] <= !state[9][31];
          phase <= IDLE;
        end
        default: begin
          {o_valid, o_payload} <= {1'b1, state[6+word] ^ key[word]};
          if (word == 3) phase <= IDLE;
        end
      endcase
    end

    if (rst) begin
      phase <= IDLE;
      round <= NO_ROUND;
      {o_valid, bytes_left, key, state} <= 0;
    end
  end
endmodule
