// A block RAM with two ports, for simulating netlists. Yosys has no model of Xilinx's or Lattice's,
// and `hard_blocks.py` maps each of them to this one.
//
// It holds bytes of nine bits, the ninth being the parity bit. A port of up to four bits skips
// those. Addresses count data bits, whatever a port's width. Each parameter and pin has port A in
// its lower half and port B in its upper.
module cdse_block_ram #(
    parameter DATA_BITS = 16,
    parameter [DATA_BITS/16*9-1:0] LOWER_CONTENTS = 0,  // whole, they can be too long for Verilator
    parameter [DATA_BITS/16*9-1:0] UPPER_CONTENTS = 0,
    parameter [15:0] READ_WIDTH = 0,
    parameter [15:0] WRITE_WIDTH = 0,
    parameter [1:0] FALLING_EDGE = 0,
    parameter [1:0] READS_NEW = 0,  // what a port that writes reads: the new word,
    parameter [1:0] READS_OLD = 0,  // or the old one; with neither, its output holds
    parameter [143:0] FIRST_OUTPUT = 0,
    parameter [143:0] RESET_OUTPUT = 0,
    parameter RESET_NEEDS_ENABLE = 0,
    parameter RESET_IS_ASYNCHRONOUS = 0
) (
    input [1:0] clock,
    input [1:0] enable,
    input [1:0] reset,
    input [1:0] write,
    input [15:0] lanes,
    input [31:0] address,
    input [143:0] write_data,
    output [143:0] read_data
);
  reg [DATA_BITS/8*9-1:0] stored = {UPPER_CONTENTS, LOWER_CONTENTS};

  function integer first_bit(input [15:0] at, input integer width);
    integer aligned;
    begin
      aligned   = at & DATA_BITS - 1 & ~(width - width / 9 - 1);
      first_bit = aligned / 8 * 9 + aligned % 8;
    end
  endfunction

  genvar port;
  for (port = 0; port < 2; port = port + 1) begin : ports
    localparam integer READS = READ_WIDTH[8*port+:8], WRITES = WRITE_WIDTH[8*port+:8];
    wire tick = clock[port] ^ FALLING_EDGE[port];
    wire [7:0] writing = write[port] ? lanes[8*port+:8] & (1 << (WRITES + 8) / 9) - 1 : 0;
    wire [71:0] data = write_data[72*port+:72], reset_output = RESET_OUTPUT[72*port+:72];
    reg [71:0] word = FIRST_OUTPUT[72*port+:72];
    assign read_data[72*port+:72] = RESET_IS_ASYNCHRONOUS && reset[port] ? reset_output : word;

    integer n, from, to, written;
    always @(posedge tick) begin
      from = first_bit(address[16*port+:16], READS);
      to   = first_bit(address[16*port+:16], WRITES);
      if (enable[port] && (!writing || READS_NEW[port] || READS_OLD[port]))
        for (n = 0; n < READS; n = n + 1) begin
          written = from + n - to;
          if (READS_NEW[port] && written >= 0 && written < WRITES && writing[written/9])
            word[n] <= data[written];
          else word[n] <= stored[from+n];
        end
      if (reset[port] && (enable[port] || !RESET_NEEDS_ENABLE)) word <= reset_output;
      for (n = 0; n < WRITES; n = n + 1) if (enable[port] && writing[n/9]) stored[to+n] <= data[n];
    end
  end
endmodule
