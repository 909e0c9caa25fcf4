// What a job may be disturbed by: random stalls, another master on the RAM, and stray interrupts.
// Each has its own pseudo-random sequence, which starts again with every job. A seed of 0 stays 0.
module cdse_disturbance (
    input logic clk,
    input logic job_starts,
    input logic [31:0] stall_seed,
    input logic [31:0] interrupt_seed,
    input logic [15:0] rival_share,  // of the data port, in 65,536ths
    input logic stray_handled,

    output logic [31:0] stall_noise,
    output logic rival_has_ram,
    output logic stray_irq,
    output logic [31:0] stray_interrupts
);
  function automatic logic [31:0] xorshift(logic [31:0] x);
    x ^= x << 13;
    x ^= x >> 17;
    return x ^ x << 5;
  endfunction

  logic [31:0] interrupt_noise, rival_noise;
  logic [15:0] job_rival_share;  // a copy, for the reason that `cdse_system` gives
  assign rival_has_ram = rival_noise[15:0] < job_rival_share;

  always @(posedge clk)
    if (job_starts) begin
      stall_noise <= stall_seed;
      interrupt_noise <= interrupt_seed;
      rival_noise <= 32'h9e3779b9;
      job_rival_share <= rival_share;
      {stray_irq, stray_interrupts} <= '0;
    end else begin
      stall_noise <= xorshift(stall_noise);
      interrupt_noise <= xorshift(interrupt_noise);
      rival_noise <= xorshift(rival_noise);
      if (stray_handled) begin
        stray_irq <= 0;
        stray_interrupts <= stray_interrupts + 1;
      end else if (&interrupt_noise[4:0]) stray_irq <= 1;
    end
endmodule
