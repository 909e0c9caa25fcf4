// An integrator's chip: the CPU, a RAM and an `mmio` bundle, at an address of the chip's choosing.
module chip;
  logic clk = 0, rst = 1;
  always #5 clk = !clk;

  logic instr_req, instr_rvalid, data_req, data_we, ram_rvalid, regs_gnt, regs_rvalid, regs_err;
  logic [3:0] data_be;
  logic [31:0] instr_addr, instr_rdata, data_addr, data_wdata, ram_rdata, regs_rdata;
  logic [31:0] ram[4096];
  wire to_engine = data_addr[31:28] == 7, to_console = data_addr[31:28] == 1;

  cdse_cpu cpu (
      .*,
      .irq('0),
      .instr_gnt(1'b1),
      .instr_err(1'b0),
      .data_gnt(!to_engine || regs_gnt),
      .data_rvalid(ram_rvalid || regs_rvalid),
      .data_rdata(regs_rvalid ? regs_rdata : ram_rdata),
      .data_err(regs_rvalid && regs_err),
      .xif_issue_valid(), .xif_instr(), .xif_rs1(), .xif_rs2(), .xif_commit_valid(),
      .xif_commit_kill(), .xif_result_ready(), .xif_issue_ready(1'b0), .xif_accept(1'b0),
      .xif_writeback(1'b0), .xif_result_valid(1'b0), .xif_result_data('0)
  );

  cdse_ip engine (
      .*,
      .regs_req(data_req && to_engine),
      .regs_addr(data_addr[7:0]),
      .regs_we(data_we),
      .regs_be(data_be),
      .regs_wdata(data_wdata)
  );

  always @(posedge clk) begin
    {instr_rvalid, instr_rdata} <= {instr_req, ram[instr_addr/4]};
    {ram_rvalid, ram_rdata} <= {data_req && !to_engine, ram[data_addr[13:2]]};
    if (data_req && to_console) $display("%08x", data_wdata);
    else if (data_req && data_we && !to_engine)
      for (int n = 0; n < 4; n++) if (data_be[n]) ram[data_addr/4][8*n+:8] <= data_wdata[8*n+:8];
  end

  initial begin
    $readmemh("firmware.hex", ram);
    #30 rst = 0;
    #50000 $finish;
  end
endmodule
