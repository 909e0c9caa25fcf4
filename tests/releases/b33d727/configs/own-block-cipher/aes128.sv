// AES-128 encryption (FIPS 197), a round in each cycle, expanding its key as it goes.
// The first byte of a block or key is its most significant.
module aes128 (
    input  logic         clk,
    input  logic         rst,
    input  logic         start,
    input  logic [127:0] key,
    input  logic [127:0] plaintext,
    output logic [127:0] ciphertext,
    output logic         done
);
  localparam logic [0:255][7:0] SBOX = {
    256'h637c777bf26b6fc53001672bfed7ab76ca82c97dfa5947f0add4a2af9ca472c0,
    256'hb7fd9326363ff7cc34a5e5f171d8311504c723c31896059a071280e2eb27b275,
    256'h09832c1a1b6e5aa0523bd6b329e32f8453d100ed20fcb15b6acbbe394a4c58cf,
    256'hd0efaafb434d338545f9027f503c9fa851a3408f929d38f5bcb6da2110fff3d2,
    256'hcd0c13ec5f974417c4a77e3d645d197360814fdc222a908846eeb814de5e0bdb,
    256'he0323a0a4906245cc2d3ac629195e479e7c8376d8dd54ea96c56f4ea657aae08,
    256'hba78252e1ca6b4c6e8dd741f4bbd8b8a703eb5664803f60e613557b986c11d9e,
    256'he1f8981169d98e949b1e87e9ce5528df8ca1890dbfe6426841992d0fb054bb16
  };

  function automatic logic [7:0] double(logic [7:0] x);
    return x << 1 ^ (x[7] ? 8'h1b : 8'h00);
  endfunction

  logic [0:15][7:0] state, shifted, mixed, round_key, next_key;
  logic [7:0] constant;
  logic running;
  wire is_last = constant == 8'h36;
  assign ciphertext = state;
  assign done = !running;

  always_comb begin
    for (int n = 0; n < 4; n++) next_key[n] = round_key[n] ^ SBOX[round_key[12+(n+1)%4]];
    next_key[0] ^= constant;
    for (int n = 4; n < 16; n++) next_key[n] = round_key[n] ^ next_key[n-4];

    for (int n = 0; n < 16; n++) shifted[n] = SBOX[state[(n+4*(n%4))%16]];
    for (int column = 0; column < 16; column += 4)
      for (int row = 0; row < 4; row++)
        mixed[column+row] = double(shifted[column+row] ^ shifted[column+(row+1)%4]) ^
            shifted[column+(row+1)%4] ^ shifted[column+(row+2)%4] ^ shifted[column+(row+3)%4];
  end

  always_ff @(posedge clk) begin
    if (start) begin
      state <= plaintext ^ key;
      round_key <= key;
      constant <= 1;
      running <= 1;
    end else if (running) begin
      state <= (is_last ? shifted : mixed) ^ next_key;
      round_key <= next_key;
      constant <= double(constant);
      running <= !is_last;
    end
    if (rst) {state, round_key, running} <= '0;
  end
endmodule
