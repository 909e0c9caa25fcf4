// SHA-256's compression function (FIPS 180-4) behind word registers.
//   0 to 15   the block, written in order    16 to 23   the chaining value, to read
//   24        write 1 to begin a message, or 0 to compress the block; reads 1 while busy
module sha256_regs (
    input  wire        clk,
    input  wire        reset_n,
    input  wire        cs,
    input  wire        we,
    input  wire [ 4:0] address,
    input  wire [31:0] write_data,
    output reg  [31:0] read_data
);
  localparam [255:0] INITIAL = 256'h6a09e667bb67ae853c6ef372a54ff53a510e527f9b05688c1f83d9ab5be0cd19;
  localparam [2047:0] K = {
    256'h428a2f98_71374491_b5c0fbcf_e9b5dba5_3956c25b_59f111f1_923f82a4_ab1c5ed5,
    256'hd807aa98_12835b01_243185be_550c7dc3_72be5d74_80deb1fe_9bdc06a7_c19bf174,
    256'he49b69c1_efbe4786_0fc19dc6_240ca1cc_2de92c6f_4a7484aa_5cb0a9dc_76f988da,
    256'h983e5152_a831c66d_b00327c8_bf597fc7_c6e00bf3_d5a79147_06ca6351_14292967,
    256'h27b70a85_2e1b2138_4d2c6dfc_53380d13_650a7354_766a0abb_81c2c92e_92722c85,
    256'ha2bfe8a1_a81a664b_c24b8b70_c76c51a3_d192e819_d6990624_f40e3585_106aa070,
    256'h19a4c116_1e376c08_2748774c_34b0bcb5_391c0cb3_4ed8aa4a_5b9cca4f_682e6ff3,
    256'h748f82ee_78a5636f_84c87814_8cc70208_90befffa_a4506ceb_bef9a3f7_c67178f2
  };

  function [31:0] rotate(input [31:0] x, input integer n);
    rotate = x >> n | x << 32 - n;
  endfunction

  reg [511:0] w;
  reg [255:0] chain;
  reg [31:0] a, b, c, d, e, f, g, h;
  reg [6:0] round;
  reg busy;

  wire [31:0] w0 = w[511:480], w1 = w[479:448], w9 = w[223:192], w14 = w[63:32];
  wire [31:0] w16 = w0 + (rotate(w1, 7) ^ rotate(w1, 18) ^ w1 >> 3) + w9 +
      (rotate(w14, 17) ^ rotate(w14, 19) ^ w14 >> 10);
  wire [31:0] t1 = h + (rotate(e, 6) ^ rotate(e, 11) ^ rotate(e, 25)) + (e & f ^ ~e & g) +
      K[{~round[5:0], 5'd0}+:32] + w0;
  wire [31:0] t2 = (rotate(a, 2) ^ rotate(a, 13) ^ rotate(a, 22)) + (a & b ^ a & c ^ b & c);
  wire [255:0] work = {a, b, c, d, e, f, g, h};
  integer n;

  always @(posedge clk) begin
    read_data <= address == 24 ? {31'd0, busy} : chain[{~address[2:0], 5'd0}+:32];
    if (busy && round == 64) begin
      for (n = 0; n < 256; n = n + 32) chain[n+:32] <= chain[n+:32] + work[n+:32];
      busy <= 0;
    end else if (busy) begin
      {a, b, c, d, e, f, g, h} <= {t1 + t2, a, b, c, d + t1, e, f, g};
      w <= {w[479:0], w16};
      round <= round + 1;
    end else if (cs && we) begin
      if (address < 16) w <= {w[479:0], write_data};
      else if (address == 24 && write_data[0]) chain <= INITIAL;
      else if (address == 24) {a, b, c, d, e, f, g, h, round, busy} <= {chain, 7'd0, 1'b1};
    end
    if (!reset_n) busy <= 0;
  end
endmodule
