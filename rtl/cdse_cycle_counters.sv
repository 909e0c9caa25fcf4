// Counts the cycles of a job's calls by owner and activity.
// `spent.txt` gets the cycles in which a core computed and the guest's stack, then each counter.
module cdse_cycle_counters (
    input logic clk,
    input logic counting_starts,
    input logic counting_ends,
    input logic counts,
    input logic is_free,
    input logic [3:0] owner,
    input logic [2:0] activity,
    input logic computing,
    input logic [31:0] guest_stack_bytes
);
  logic [63:0] spent[256], computed;
  int file;

  always @(posedge clk) begin
    if (counts) begin
      spent[{is_free, owner, activity}]++;
      computed += 64'(computing);
    end
    if (counting_starts) begin
      spent = '{default: 0};
      computed = 0;
    end
    if (counting_ends) begin
      file = $fopen("spent.txt", "w");
      $fdisplay(file, "%0d %0d", computed, guest_stack_bytes);
      foreach (spent[n]) if (spent[n] != 0) $fdisplay(file, "%0d %0d", n, spent[n]);
      $fclose(file);
    end
  end
endmodule
