// CVA6 with its AXI port on our memory map, and the part of its extension interface that we use.
`ifdef CDSE_SIMULATION  // only the bench has a PLIC, for Linux
`define CDSE_SUPERVISOR_IRQ irq[9]
`else
`define CDSE_SUPERVISOR_IRQ 1'b0
`endif
module cdse_cva6 #(
    parameter int BOOT_ADDRESS = 0,
    parameter int RAM_END = 0,
    parameter int REGISTERS_BASE = 0
) (
    input logic clk,
    input logic rst,
    input logic [31:0] irq,

    output logic        memory_req,
    input  logic        memory_gnt,
    output logic [31:0] memory_addr,
    output logic        memory_we,
    output logic [ 7:0] memory_be,
    output logic [63:0] memory_wdata,
    input  logic        memory_rvalid,
    input  logic [63:0] memory_rdata,
    input  logic        memory_err,

    output logic        data_req,
    input  logic        data_gnt,
    output logic [31:0] data_addr,
    output logic        data_we,
    output logic [ 3:0] data_be,
    output logic [31:0] data_wdata,
    input  logic        data_rvalid,
    input  logic [31:0] data_rdata,
    input  logic        data_err,

    output logic        xif_offer_valid,
    input  logic        xif_is_full,
    output logic [31:0] xif_instr,
    output logic [ 2:0] xif_id,
    output logic [63:0] xif_rs1,
    output logic [63:0] xif_rs2,
    input  logic        xif_accept,
    input  logic        xif_result_valid,
    input  logic [ 2:0] xif_result_id,
    input  logic        xif_result_we,
    input  logic [63:0] xif_result_data,
    // These three are no part of CV-X-IF, but come from inside the CPU.
    output logic [ 2:0] xif_oldest_id,
    output logic        xif_halted,
    output logic        xif_flush
);
  function automatic ariane_pkg::ariane_cfg_t on_our_chip();
    ariane_pkg::ariane_cfg_t map = ariane_pkg::ArianeDefaultConfig;
    map.NrExecuteRegionRules = 1;
    map.ExecuteRegionAddrBase[0] = BOOT_ADDRESS;
    map.ExecuteRegionLength[0] = RAM_END - BOOT_ADDRESS;
    map.CachedRegionAddrBase[0] = BOOT_ADDRESS;
    map.CachedRegionLength[0] = RAM_END - BOOT_ADDRESS;
    map.NrNonIdempotentRules = 1;
    map.NonIdempotentAddrBase[0] = REGISTERS_BASE;
    map.NonIdempotentLength[0] = REGISTERS_BASE;
    return map;
  endfunction

  ariane_axi::req_t request;
  ariane_axi::resp_t response;
  cvxif_pkg::cvxif_req_t offer;
  cvxif_pkg::cvxif_resp_t answer;

  cva6 #(
      .ArianeCfg(on_our_chip())
  ) core (
      .clk_i(clk),
      .rst_ni(!rst),
      .boot_addr_i(64'(BOOT_ADDRESS)),
      .hart_id_i('0),
      .irq_i({`CDSE_SUPERVISOR_IRQ, irq[31:16] != 0}),
      .ipi_i(1'b0),
      .time_irq_i(irq[7]),
      .debug_req_i(1'b0),
      .oldest_id_o(xif_oldest_id),
      .halted_o(xif_halted),
      .flush_o(xif_flush),
      .cvxif_req_o(offer),
      .cvxif_resp_i(answer),
      .axi_req_o(request),
      .axi_resp_i(response)
  );

  assign xif_offer_valid = offer.x_issue_valid;
  assign xif_instr = offer.x_issue_req.instr;
  assign xif_id = offer.x_issue_req.id;
  assign xif_rs1 = offer.x_issue_req.rs[0];
  assign xif_rs2 = offer.x_issue_req.rs[1];
  always_comb begin
    answer = '0;
    // An instruction that is refused traps only if the CPU sees `ready` with it.
    answer.x_issue_ready = !xif_is_full || xif_offer_valid && !xif_accept;
    answer.x_issue_resp.accept = xif_accept;
    answer.x_result_valid = xif_result_valid;
    answer.x_result.id = xif_result_id;
    answer.x_result.we = xif_result_we;
    answer.x_result.data = xif_result_data;
  end

  logic req, gnt, we, rvalid, err;
  logic [7:0] be;
  logic [31:0] addr;
  logic [63:0] wdata, rdata;
  assign {response.r.user, response.b.user} = '0;
  cdse_from_axi #(
      .BITS(64),
      .ID_BITS(ariane_axi::IdWidth)
  ) bridge (
      .clk,
      .rst,
      .arvalid(request.ar_valid), .arready(response.ar_ready), .arid(request.ar.id),
      .araddr(request.ar.addr[31:0]), .arlen(request.ar.len), .arsize(request.ar.size),
      .arlock(request.ar.lock),
      .rvalid(response.r_valid), .rready(request.r_ready), .rid(response.r.id),
      .rdata(response.r.data), .rresp(response.r.resp), .rlast(response.r.last),
      .awvalid(request.aw_valid), .awready(response.aw_ready), .awid(request.aw.id),
      .awaddr(request.aw.addr[31:0]), .awlen(request.aw.len), .awsize(request.aw.size),
      .awlock(request.aw.lock), .awatop(request.aw.atop),
      .wvalid(request.w_valid), .wready(response.w_ready), .wdata(request.w.data),
      .wstrb(request.w.strb),
      .bvalid(response.b_valid), .bready(request.b_ready), .bid(response.b.id),
      .bresp(response.b.resp),
      .obi_req(req), .obi_gnt(gnt), .obi_addr(addr), .obi_we(we), .obi_be(be), .obi_wdata(wdata),
      .obi_rvalid(rvalid), .obi_rdata(rdata), .obi_err(err)
  );
  cdse_memory_or_registers #(64) router (.*);

`ifdef CDSE_SIMULATION
  // It retires two instructions a cycle. An entry of its scoreboard keeps the instruction in `tval`.
  wire retire_pending = core.issue_stage_i.i_scoreboard.issue_cnt_q != 0;
  logic [1:0] retire_valid;
  logic [1:0][31:0] retire_pc, retire_instruction, retire_value;
  logic [1:0][4:0] retire_rd;
  for (genvar n = 0; n < 2; n++) begin
    assign retire_valid[n] = core.commit_ack[n] && !core.commit_instr_id_commit[n].ex.valid;
    assign retire_pc[n] = core.commit_instr_id_commit[n].pc[31:0];
    assign retire_instruction[n] = core.commit_instr_id_commit[n].ex.tval[31:0];
    assign retire_rd[n] = core.we_gpr_commit_id[n] ? core.waddr_commit_id[n] : '0;
    assign retire_value[n] = core.wdata_commit_id[n][31:0];
  end
  wire [1:0] fault = {1'b0, rvalid && err};
  wire asleep = core.halt_csr_ctrl;
  wire [1:0] privilege = core.priv_lvl;
`endif
endmodule
