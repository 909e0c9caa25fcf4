// The TRNG's noise source: free-running ring oscillators. A flip-flop samples each, and another
// their XOR. Each gate of a ring is a module that synthesis must keep, or the ring would shrink to
// one inverter. This cannot be simulated without delays: use sim/ in its place.
module cdse_noise_source #(
    parameter RINGS = 8
) (
    input wire clk,
    input wire enable,
    input wire take,  // only the model needs it
    output reg sample
);
  wire [RINGS-1:0] levels;
  (* async_reg = "true" *) reg [RINGS-1:0] caught, settled;

  genvar ring, gate;
  generate
    for (ring = 0; ring < RINGS; ring = ring + 1) begin : rings
      // Rings of one length would pull each other into step.
      localparam GATES = 3 + 2 * ring;
      (* keep = "true", dont_touch = "true", allow_combinatorial_loops = "true", syn_keep = 1 *)
      wire [GATES-1:0] nets;
      for (gate = 0; gate < GATES; gate = gate + 1) begin : gates
        (* keep = "true", dont_touch = "true" *)
        cdse_ring_gate nand_gate (
            .a(nets[(gate+GATES-1)%GATES]),
            .enable(gate == 0 ? enable : 1'b1),
            .y(nets[gate])
        );
      end
      assign levels[ring] = nets[GATES-1];
    end
  endgenerate

  always @(posedge clk) begin
    caught  <= levels;
    settled <= caught;
    sample  <= ^settled;
  end
endmodule

(* keep_hierarchy = "yes", syn_hier = "hard" *)
module cdse_ring_gate (
    input  wire a,
    input  wire enable,
    output wire y
);
  assign y = ~(a & enable);
endmodule
