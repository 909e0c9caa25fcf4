// AXI4 with incrementing bursts, and AXI5's atomic loads and swaps, to OBI.
//
// It serves one burst at a time, a beat a cycle, and reads and writes take turns. Each beat leaves
// a note in a queue, which says what to do with its response. Responses wait in that queue too,
// since OBI cannot hold one back.
//
// An atomic first reads the old value while its data stays on offer. It is then taken as
// a write of the new value, and answered on B and then on R. An exclusive write succeeds if it
// follows an exclusive read of its address: the engines are not watched.
module cdse_from_axi #(
    parameter int BITS = 32,
    parameter int ID_BITS = 1
) (
    input logic clk,
    input logic rst,

    input  logic               arvalid,
    output logic               arready,
    input  logic [ID_BITS-1:0] arid,
    input  logic [       31:0] araddr,
    input  logic [        7:0] arlen,
    input  logic [        2:0] arsize,
    input  logic               arlock,
    output logic               rvalid,
    input  logic               rready,
    output logic [ID_BITS-1:0] rid,
    output logic [   BITS-1:0] rdata,
    output logic [        1:0] rresp,
    output logic               rlast,

    input  logic               awvalid,
    output logic               awready,
    input  logic [ID_BITS-1:0] awid,
    input  logic [       31:0] awaddr,
    input  logic [        7:0] awlen,
    input  logic [        2:0] awsize,
    input  logic               awlock,
    input  logic [        5:0] awatop,
    input  logic               wvalid,
    output logic               wready,
    input  logic [   BITS-1:0] wdata,
    input  logic [ BITS/8-1:0] wstrb,
    output logic               bvalid,
    input  logic               bready,
    output logic [ID_BITS-1:0] bid,
    output logic [        1:0] bresp,

    output logic              obi_req,
    input  logic              obi_gnt,
    output logic [      31:0] obi_addr,
    output logic              obi_we,
    output logic [BITS/8-1:0] obi_be,
    output logic [  BITS-1:0] obi_wdata,
    input  logic              obi_rvalid,
    input  logic [  BITS-1:0] obi_rdata,
    input  logic              obi_err
);
  localparam int BYTES = BITS / 8;
  typedef enum logic [1:0] {READ, WRITE, OLD_VALUE, ATOMIC} kind_t;
  typedef struct packed {
    logic is_write;
    logic [ID_BITS-1:0] id;
    logic [31:0] addr;
    logic [7:0] len;
    logic [2:0] size;
    logic lock;
  } burst_t;
  typedef struct packed {
    kind_t kind;
    logic [ID_BITS-1:0] id;
    logic last;
    logic exclusive;
  } note_t;

  note_t notes[4], note;
  logic [BITS:0] responses[4];
  logic [2:0] asked, answered, done;

  burst_t beat, rest;
  logic in_burst, writes_turn, asked_old, has_old, is_reserved;
  logic [31:0] reserved;
  logic [BITS-1:0] old;

  // A write's address is taken at once, since some managers offer their data only after that.
  burst_t write, kept_write;
  logic [5:0] atop, kept_atop;
  logic is_write_kept;
  assign awready = !is_write_kept;
  assign write = is_write_kept ? kept_write : burst_t'{1'b1, awid, awaddr, awlen, awsize, awlock};
  assign atop = is_write_kept ? kept_atop : awatop;

  wire write_waits = (is_write_kept || awvalid) && wvalid;
  wire takes_write = write_waits && (writes_turn || asked_old || !arvalid);
  always_comb
    if (in_burst) beat = rest;
    else if (takes_write) beat = write;
    else beat = '{1'b0, arid, araddr, arlen, arsize, arlock};

  wire is_atomic = !in_burst && takes_write && atop != 0;
  wire reads_old = is_atomic && !has_old;
  wire is_on_offer = in_burst ? !rest.is_write || wvalid : takes_write || arvalid;
  wire may_write = !beat.lock || is_reserved && reserved == beat.addr;
  wire [BYTES-1:0] sized = BYTES'((1 << (1 << beat.size)) - 1) << (beat.addr % BYTES & -(1 << beat.size));
  // An atomic's answer needs `old`, so no other may follow until it is given.
  wire has_room = 3'(asked - done) != 4 && !(reads_old && (asked_old || asked != done));
  assign obi_req = is_on_offer && has_room;
  assign obi_addr = beat.addr & -BYTES;
  assign obi_we = beat.is_write && !reads_old && may_write;
  assign obi_be = obi_we ? wstrb : sized;
  assign obi_wdata = is_atomic ? atomic_result(old, wdata) : wdata;

  wire granted = obi_req && obi_gnt;
  wire moves = granted && !reads_old;
  assign arready = moves && !in_burst && !takes_write;
  assign wready = moves && beat.is_write;

  // Lanes outside the operand are cleared, so only a comparison needs to know where it ends.
  function automatic logic [BITS-1:0] atomic_result(logic [BITS-1:0] a, logic [BITS-1:0] b);
    logic [BITS-1:0] lanes, sign;
    logic is_less;
    for (int n = 0; n < BITS; n++) lanes[n] = wstrb[n/8];
    sign = atop[1] ? '0 : lanes & ~(lanes >> 1);
    is_less = ((a ^ sign) & lanes) < ((b ^ sign) & lanes);
    if (atop[5:4] == 2'b11) return b;
    case (atop[2:0])
      0: return (a & lanes) + (b & lanes);
      1: return a & ~b;
      2: return a ^ b;
      3: return a | b;
      default: return is_less == atop[0] ? a : b;
    endcase
  endfunction

  logic failed, burst_failed, gave_b;
  logic [BITS-1:0] word;
  wire is_stored = answered != done;
  wire has_response = is_stored || obi_rvalid;
  assign note = notes[done[1:0]];
  assign {failed, word} = is_stored ? responses[done[1:0]] : {obi_err, obi_rdata};
  assign rvalid = has_response && (note.kind == READ || gave_b);
  assign bvalid = has_response && (note.kind == WRITE && note.last || note.kind == ATOMIC && !gave_b);
  assign {rid, bid, rlast} = {note.id, note.id, note.last};
  assign rdata = gave_b ? old : word;
  assign rresp = failed || burst_failed ? 2'b10 : {1'b0, note.exclusive};
  assign bresp = rresp;
  wire is_done = rvalid ? rready : bvalid ? bready && note.kind == WRITE : has_response;

  always_ff @(posedge clk) begin
    {kept_write, kept_atop} <= {write, atop};
    is_write_kept <= (is_write_kept || awvalid) && !(moves && !in_burst && takes_write);
    if (granted) begin
      notes[asked[1:0]] <= '{
          reads_old ? OLD_VALUE : is_atomic ? ATOMIC : beat.is_write ? WRITE : READ,
          beat.id,
          beat.len == 0,
          beat.lock && (may_write || !beat.is_write)
      };
      asked <= asked + 1;
      asked_old <= reads_old;
    end
    if (moves) begin
      rest <= beat;
      rest.addr[11:0] <= beat.addr[11:0] + (12'd1 << beat.size);
      rest.len <= beat.len - 1;
      in_burst <= beat.len != 0;
      has_old <= 0;
      if (beat.lock) {is_reserved, reserved} <= {!beat.is_write, beat.addr};
    end
    // A request that OBI has seen must stay, so the turn stays with it.
    if (obi_req && !in_burst) writes_turn <= takes_write ^ obi_gnt;

    if (obi_rvalid) begin
      responses[answered[1:0]] <= {obi_err, obi_rdata};
      answered <= answered + 1;
    end
    if (bvalid && bready && note.kind == ATOMIC) gave_b <= 1;
    if (is_done) begin
      done <= done + 1;
      gave_b <= 0;
      burst_failed <= note.kind == WRITE && !note.last && (failed || burst_failed);
      if (note.kind == OLD_VALUE) {has_old, old} <= {1'b1, word};
    end

    if (rst) begin
      {asked, answered, done} <= '0;
      {in_burst, writes_turn, asked_old, has_old, is_reserved, burst_failed, gave_b} <= '0;
      is_write_kept <= 0;
    end
  end
endmodule
