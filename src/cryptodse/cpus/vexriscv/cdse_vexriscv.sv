// VexRiscv with its two Wishbone ports on one bus, and its port for a custom function unit.
module cdse_vexriscv #(
    parameter int BOOT_ADDRESS = 0
) (
    input logic clk,
    input logic rst,
    input logic [31:0] irq,

    output logic        memory_req,
    input  logic        memory_gnt,
    output logic [31:0] memory_addr,
    output logic        memory_we,
    output logic [ 3:0] memory_be,
    output logic [31:0] memory_wdata,
    input  logic        memory_rvalid,
    input  logic [31:0] memory_rdata,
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

    output logic        xif_command_valid,
    input  logic        xif_command_ready,
    output logic [ 9:0] xif_function_id,
    output logic [31:0] xif_rs1,
    output logic [31:0] xif_rs2,
    input  logic        xif_response_valid,
    output logic        xif_response_ready,
    input  logic [31:0] xif_response_data
);
  localparam int LINE_WORDS = 8;

  logic fetch_cyc, data_cyc, wb_ack, wb_err, store;
  logic [29:0] fetch_word, data_word;
  logic [2:0] fetch_cti, data_cti;
  logic [3:0] wb_sel;
  logic [31:0] wb_dat_w, wb_dat_r;

  // The bus changes hands only between bursts, and data goes first.
  logic is_held, was_fetching;
  wire fetching = is_held ? was_fetching : !data_cyc;
  wire wb_cyc = fetching ? fetch_cyc : data_cyc;
  wire wb_burst = (fetching ? fetch_cti : data_cti) == 3'b010;
  wire answered = wb_ack || wb_err;  // the CPU has no use for an error
  always_ff @(posedge clk) begin
    is_held <= !rst && wb_cyc && !(answered && !wb_burst);
    was_fetching <= fetching;
  end

  VexRiscv core (
      .clk,
      .reset(rst),
      .externalResetVector(BOOT_ADDRESS),
      .timerInterrupt(irq[7]),
      .softwareInterrupt(1'b0),
      .externalInterruptArray(32'(irq[31:16] != 0)),

      .iBusWishbone_CYC(fetch_cyc),
      .iBusWishbone_ADR(fetch_word),
      .iBusWishbone_CTI(fetch_cti),
      .iBusWishbone_ACK(answered && fetching),
      .iBusWishbone_DAT_MISO(wb_dat_r),
      .iBusWishbone_ERR(1'b0),

      .dBusWishbone_CYC(data_cyc),
      .dBusWishbone_ADR(data_word),
      .dBusWishbone_CTI(data_cti),
      .dBusWishbone_WE(store),
      .dBusWishbone_SEL(wb_sel),
      .dBusWishbone_DAT_MOSI(wb_dat_w),
      .dBusWishbone_ACK(answered && !fetching),
      .dBusWishbone_DAT_MISO(wb_dat_r),
      .dBusWishbone_ERR(1'b0),

      .CfuPlugin_bus_cmd_valid(xif_command_valid),
      .CfuPlugin_bus_cmd_ready(xif_command_ready),
      .CfuPlugin_bus_cmd_payload_function_id(xif_function_id),
      .CfuPlugin_bus_cmd_payload_inputs_0(xif_rs1),
      .CfuPlugin_bus_cmd_payload_inputs_1(xif_rs2),
      .CfuPlugin_bus_rsp_valid(xif_response_valid),
      .CfuPlugin_bus_rsp_ready(xif_response_ready),
      .CfuPlugin_bus_rsp_payload_outputs_0(xif_response_data)
  );

  logic req, gnt, we, rvalid, err;
  logic [3:0] be;
  logic [31:0] addr, wdata, rdata;
  cdse_from_wishbone #(LINE_WORDS) bridge (
      .*,
      .wb_stb(wb_cyc),
      .wb_adr({fetching ? fetch_word : data_word, 2'b00}),
      .wb_we (store && !fetching)
  );
  cdse_memory_or_registers #(32) router (.*);

`ifdef CDSE_SIMULATION
  wire        retire_pending = core.lastStageIsValid;
  wire        retire_valid = core.lastStageIsFiring;
  wire [31:0] retire_pc = core.lastStagePc;
  wire [31:0] retire_instruction = core.lastStageInstruction;
  wire [ 4:0] retire_rd = core.lastStageRegFileWrite_valid ? core.lastStageRegFileWrite_payload_address : '0;
  wire [31:0] retire_value = core.lastStageRegFileWrite_payload_data;
  wire [ 1:0] fault = {1'b0, wb_err};
  wire        asleep = core.CsrPlugin_inWfi;
`endif
endmodule
