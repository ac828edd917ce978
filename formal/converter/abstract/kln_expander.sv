// Stands for every expander in the proof of the clock crossing. It takes words when it likes.
// After one, and given room, it emits up to MaxTerms numbered terms at any pace.
module kln_expander
  import kln_converter_pkg::*;
(
    input logic clk_i,
    input logic rst_i,

    input  logic        word_valid_i,
    output logic        word_ready_o,
    input  logic [31:0] word_i,
    input  logic        word_regular_i,

    input  logic  room_i,
    output logic  valid_o,
    output term_t term_o
);
  logic fed_q, rested_q, give_up;
  logic [$clog2(MaxTerms+1)-1:0] allowance_q;
  logic [2:0] serial_q;

  assign word_ready_o = kln_crossing_proof.whims_i[0];
  assign valid_o = kln_crossing_proof.whims_i[1] && allowance_q != '0;
  assign give_up = kln_crossing_proof.whims_i[2];
  assign term_o = '{present: 1'b1, serial: serial_q};

  always_ff @(posedge clk_i) begin
    if (rst_i) begin
      {fed_q, rested_q, allowance_q, serial_q} <= '0;
    end else begin
      if (word_valid_i && word_ready_o) fed_q <= 1'b1;
      if (valid_o) serial_q <= serial_q + 1'b1;
      rested_q <= allowance_q == '0;
      if (allowance_q != '0) allowance_q <= give_up ? '0 : allowance_q - valid_o;
      else if (fed_q && rested_q && room_i) allowance_q <= MaxTerms;
    end
  end
endmodule
