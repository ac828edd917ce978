// An AXI4-Lite slave in front of the register port.
//
// Each of the three request channels can hold one transfer. A transfer that can be served at once
// passes by that register. No output depends on an input of the same cycle, as AXI requires.
module kln_axil_port
  import kln_bus_pkg::*;
(
    input logic clk_i,
    input logic rst_i,

    input  logic       awvalid_i,
    output logic       awready_o,
    input  logic [9:0] awaddr_i,   // of a word

    input  logic        wvalid_i,
    output logic        wready_o,
    input  logic [31:0] wdata_i,
    input  logic [ 3:0] wstrb_i,

    output logic       bvalid_o,
    input  logic       bready_i,
    output logic [1:0] bresp_o,

    input  logic       arvalid_i,
    output logic       arready_o,
    input  logic [9:0] araddr_i,   // of a word

    output logic        rvalid_o,
    input  logic        rready_i,
    output logic [31:0] rdata_o,
    output logic [ 1:0] rresp_o,

    output access_t access_o,
    input  answer_t answer_i
);
  localparam logic [1:0] Okay = 2'b00;
  localparam logic [1:0] SlaveError = 2'b10;

  // ---- Responses

  logic serving_q;  // from an access until the master has taken its response
  logic writing_q;  // the latest access was a write
  logic kept_q;  // the master left the response waiting in the cycle before
  logic responding, taken;

  assign responding = serving_q && (answer_i.valid || kept_q);
  assign taken = responding && (writing_q ? bready_i : rready_i);
  assign bvalid_o = responding && writing_q;
  assign rvalid_o = responding && !writing_q;
  assign bresp_o = answer_i.error ? SlaveError : Okay;
  assign rresp_o = bresp_o;
  assign rdata_o = answer_i.data;

  // ---- Requests. When a read and a write both wait, they take turns.

  logic aw_held_q, w_held_q, ar_held_q;
  logic [9:0] awaddr_q, araddr_q;
  logic [31:0] wdata_q;
  logic [ 3:0] wstrb_q;
  logic has_aw, has_w, has_ar, write, start;

  assign {awready_o, wready_o, arready_o} = ~{aw_held_q, w_held_q, ar_held_q};
  assign has_aw = aw_held_q || awvalid_i;
  assign has_w = w_held_q || wvalid_i;
  assign has_ar = ar_held_q || arvalid_i;
  assign write = has_aw && has_w && !(has_ar && writing_q);
  assign start = (write || has_ar) && (!serving_q || taken);

  assign access_o = '{
          valid: start,
          write: write,
          address: write ? (aw_held_q ? awaddr_q : awaddr_i) : (ar_held_q ? araddr_q : araddr_i),
          strobe: w_held_q ? wstrb_q : wstrb_i,
          data: w_held_q ? wdata_q : wdata_i
      };

  logic aw_held_d, w_held_d, ar_held_d, serving_d, kept_d, writing_d;

  always_comb begin
    aw_held_d = has_aw && !(start && write);
    w_held_d = has_w && !(start && write);
    ar_held_d = has_ar && !(start && !write);
    serving_d = start || (serving_q && !taken);
    kept_d = responding && !taken;
    writing_d = start ? write : writing_q;
    if (rst_i) begin
      {aw_held_d, w_held_d, ar_held_d, serving_d, kept_d} = '0;
      writing_d = 1'b1;
    end
  end

  kln_voted_register #(
      .Width(6)
  ) u_state (
      .clk_i,
      .next_i ({aw_held_d, w_held_d, ar_held_d, serving_d, kept_d, writing_d}),
      .value_o({aw_held_q, w_held_q, ar_held_q, serving_q, kept_q, writing_q})
  );

  // The data may be part of a scalar, so the register is empty unless a write has just come.
  always_ff @(posedge clk_i) begin
    if (!aw_held_q) awaddr_q <= awaddr_i;
    if (!ar_held_q) araddr_q <= araddr_i;
    if (!w_held_q) {wstrb_q, wdata_q} <= {wstrb_i, wvalid_i ? wdata_i : 32'b0};
  end
endmodule
