// A CPU that commits as CVA6 and CVE2 do: in the cycle of the issue, from `issue_ready`. It offers
// sha256sig0 of 0, 1, 2 and so on, and prints each result with its cycle.
module eager_cpu;
  logic clk = 0, rst = 1, ready, result_valid;
  logic [31:0] count = 0, cycle = 0, result;
  always #5 clk = !clk;

  cdse_ip ip (
      .clk, .rst,
      .xif_issue_valid(!rst), .xif_issue_ready(ready), .xif_issue_id(count[3:0]),
      .xif_issue_instr(32'h10209093),
      .xif_register_valid(!rst), .xif_register_id(count[3:0]), .xif_register_rs_valid(2'b11),
      .xif_register_rs1(count), .xif_register_rs2('0),
      .xif_commit_valid(!rst && ready), .xif_commit_id(count[3:0]), .xif_commit_kill(1'b0),
      .xif_result_ready(1'b1), .xif_result_valid(result_valid), .xif_result_data(result)
  );

  always @(posedge clk) begin
    cycle <= cycle + 1;
    rst <= cycle < 2;
    if (!rst && ready) count <= count + 1;
    if (!rst && result_valid) $display("result %0d %0d", cycle, result);
    if (cycle == 50) $finish;
  end
endmodule
