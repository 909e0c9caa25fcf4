// One round of Ascon's permutation (NIST SP 800-232, section 3). The last round is number 11.
module ascon_round (
    input  logic [      3:0] number,
    input  logic [4:0][63:0] state,
    output logic [4:0][63:0] next
);
  function automatic logic [63:0] diffused(logic [63:0] x, int one, int other);
    return x ^ 64'({x, x} >> one) ^ 64'({x, x} >> other);
  endfunction

  // The S-box, on all 64 columns at once: a linear layer, Keccak's chi, and another linear layer.
  logic [4:0][63:0] a, b;
  assign a[0] = state[0] ^ state[4];
  assign a[1] = state[1];
  assign a[2] = state[2] ^ {56'b0, ~number, number} ^ state[1];
  assign a[3] = state[3];
  assign a[4] = state[4] ^ state[3];
  for (genvar n = 0; n < 5; n++) assign b[n] = a[n] ^ ~a[(n+1)%5] & a[(n+2)%5];

  assign next[0] = diffused(b[0] ^ b[4], 19, 28);
  assign next[1] = diffused(b[1] ^ b[0], 61, 39);
  assign next[2] = diffused(~b[2], 1, 6);
  assign next[3] = diffused(b[3] ^ b[2], 10, 17);
  assign next[4] = diffused(b[4], 7, 41);
endmodule
