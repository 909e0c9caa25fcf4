// Samples the state of the chip's flip-flops for the energy. `energy/shadows.py` writes the module
// `cdse_shadows`, which has that state.
//
// Cycles are of two kinds: those in which a core computes (1), and the others (0). Of each
// `stride` cycles of a kind, one is chosen at random. `samples.txt` gets a line for it and one for
// the next cycle: its kind, or 2 if it only follows a sample, and then the state in hex.
// `usage.txt` gets what is counted in every cycle.
module cdse_sampler
  import cdse_constants::*;
(
    input logic clk,
    input logic counting_starts,
    input logic counting_ends,
    input logic counts,
    input logic [2:0] activity,
    input logic computing
);
  localparam int FOLLOWER = 2;

  cdse_shadows shadows ();

  longint stride[2], cycles[2], samples[2], chosen[2];
  longint memory_words, cpu_awake, guest_awake;
  int file, seed;
  logic is_sampled, follows;

  always @(posedge clk) begin
    is_sampled = 0;
    if (counts && activity != ACTIVITY_UNTIMED) begin
      if (cycles[computing] % stride[computing] == 0)
        chosen[computing] = cycles[computing] + longint'(next_random()) % stride[computing];
      is_sampled = cycles[computing] == chosen[computing];
      cycles[computing]++;
      samples[computing] += 64'(is_sampled);
      count_usage();
    end
    if (is_sampled || follows) begin
      $fwrite(file, "%0d ", is_sampled ? int'(computing) : FOLLOWER);
      for (int word = $bits(shadows.state) / 32 - 1; word >= 0; word--)
        $fwrite(file, "%08x", shadows.state[32*word+:32]);
      $fwrite(file, "\n");
    end
    follows = is_sampled;

    if (counting_starts) begin
      file = $fopen("../strides.txt", "r");
      void'($fscanf(file, "%d %d", stride[0], stride[1]));
      $fclose(file);
      cycles = '{default: 0};
      samples = '{default: 0};
      {memory_words, cpu_awake, guest_awake} = '0;
      seed = 1;
      file = $fopen("samples.txt", "w");
    end
    if (counting_ends) begin
      $fclose(file);
      file = $fopen("usage.txt", "w");
      $fdisplay(file, "%0d %0d %0d %0d", cycles[0], cycles[1], samples[0], samples[1]);
      $fdisplay(file, "%0d %0d %0d", memory_words, cpu_awake, guest_awake);
      $fclose(file);
    end
  end

  // A linear congruential generator, whose upper bits are the good ones.
  function automatic int next_random();
    seed = seed * 1664525 + 1013904223;
    return seed >> 8;
  endfunction

  task automatic count_usage();
    longint words_per_beat = $bits(chip.ram_wdata) / 32;
    memory_words += 64'(cdse_system.instr_req && cdse_system.instr_gnt);
    if (chip.ram_req && chip.ram_gnt) memory_words += words_per_beat;
`ifdef CDSE_LINE_BYTES
    if (chip.memory_req && chip.memory_gnt) memory_words += `CDSE_XLEN / 32;
`endif
    if (!chip.cpu.asleep) cpu_awake++;
`ifdef CDSE_GUEST
    memory_words += 64'(chip.guest_instr_req);
    if (chip.guest_ram__req && chip.guest_ram__gnt) memory_words += words_per_beat;
    if (!chip.guest.asleep) guest_awake++;
`endif
  endtask
endmodule

bind cdse_system cdse_sampler sampler (.*);
