// Gives the RTL and its netlist the same noise, and notes which outputs ever differ or ever change.
module side_by_side (
    output bit [511:0] ever__differed,
    output bit [511:0] ever__changed
);
  bit clk;
  always #5 clk = !clk;

  bit [127:0] noise = '1;
  bit [511:0] written, mapped, earlier;
  int cycle;
  as_written rtl (clk, noise, written);
  cdse_subsystem netlist (clk, noise, mapped);

  always @(posedge clk) begin
    cycle   <= cycle + 1;
    earlier <= written;
    if (cycle > 3) begin  // until then, the noise clears what has no initial value
      noise <= {$urandom, $urandom, $urandom, $urandom};
      ever__differed <= ever__differed | written ^ mapped;
      ever__changed <= ever__changed | written ^ earlier;
    end
  end
endmodule
