// A little of everything that synthesis maps to a cell of its own. `noise` is new in each cycle.
module cdse_subsystem (
    input clk,
    input [127:0] noise,
    output [511:0] seen
);
  wire [71:0] data = noise[71:0];
  wire [15:0] here = noise[87:72], there = noise[103:88];
  wire [7:0] lanes = noise[111:104];
  wire write = noise[112], enable = |noise[114:113], clear = &noise[118:115];
  integer n, lane;

  reg [7:0] cleared, preset, falling, sum;
  reg clears;
  always @(posedge clk) clears <= clear;
  always @(posedge clk or posedge clears)
    if (clears) {cleared, preset} <= 16'h00a5;
    else if (enable) {cleared, preset} <= {cleared + data[7:0], data[7:0]};
  always @(negedge clk) falling <= data[15:8];
  always @(posedge clk) sum <= clear ? 8'h3c : sum - falling;
  assign seen[31:0] = {cleared, preset, falling, sum};

`ifdef FPGA
  reg [7:0] small_ram[0:31];
  reg [19:0] delay = 0;
  initial for (n = 0; n < 32; n = n + 1) small_ram[n] = 7 * n;
  always @(posedge clk) if (write) small_ram[here[4:0]] <= data[7:0];
  always @(posedge clk) delay <= {delay[18:0], data[0]};

  reg signed [15:0] a = 0, b = 0;
  reg signed [31:0] total = 0;
  always @(posedge clk) begin
    {a, b} <= data[31:0];
    total  <= total + a * b;
  end
  wire [39:0] product = data[19:0] * data[39:20];
  assign seen[112:32] = {small_ram[there[4:0]], delay[19], total, product};

  (* rom_style = "block" *) reg [35:0] rom[0:511];
  reg [35:0] constant = 36'h987654321;
  initial for (n = 0; n < 512; n = n + 1) rom[n] = 36'h9e3779b97 * (n + 1);
  always @(posedge clk) if (enable) constant <= clear ? 36'hfedcba987 : rom[there[8:0]];

  (* ram_style = "block" *) reg [71:0] wide[0:511];
  reg [71:0] wide_word = 0;
  initial for (n = 0; n < 512; n = n + 1) wide[n] = {2{36'h7f4a7c159}} * (n + 1);
  always @(posedge clk) begin
    for (lane = 0; lane < 8; lane = lane + 1)
      if (lanes[lane]) wide[here[8:0]][9*lane+:9] <= data[9*lane+:9];
    wide_word <= wide[there[8:0]];
  end

  (* ram_style = "block" *) reg [8:0] fresh[0:1023];
  (* ram_style = "block" *) reg [3:0] held[0:1023];
  reg [8:0] fresh_word = 0;
  reg [3:0] held_word = 0;
  initial for (n = 0; n < 1024; n = n + 1) {fresh[n], held[n]} = 37 * n;
  always @(posedge clk)
    if (enable) begin
      if (write) {fresh[here[9:0]], held[here[9:0]]} <= data[12:0];
      fresh_word <= write ? data[12:4] : fresh[here[9:0]];
      if (!write) held_word <= held[here[9:0]];
    end
  assign seen[233:113] = {constant, wide_word, fresh_word, held_word};
`endif

`ifdef TWO_PORTS
  (* ram_style = "block" *) reg [17:0] shared[0:1023];
  reg [17:0] first = 0, second = 0;
  initial for (n = 0; n < 1024; n = n + 1) shared[n] = 1021 * n;
  always @(posedge clk) begin
    if (write) shared[here[9:0]] <= data[17:0];
    first <= shared[here[9:0]];
  end
  always @(posedge clk) second <= clear ? 0 : shared[there[9:0]];
  assign seen[269:234] = {first, second};
`endif

`ifdef DEEP
  reg deep[0:65535];
  reg deep_bit = 0;
  wire [15:0] spread = clear ? here : here & 16'hc00f;  // mostly a few places, in both halves
  always @(posedge clk) begin
    if (write) deep[spread] <= data[0];
    deep_bit <= deep[spread];
  end
  assign seen[270] = deep_bit;
`endif
endmodule
