// In a `stream` build this takes the place of rtl/kln_core.sv, for the top levels that have no
// stream ports. None of their buses can keep the engines busy, so a bench stands on those ports: it
// makes requests from a seed, and sums up the results.
module kln_core
  import kln_bus_pkg::*;
  import kln_packet_pkg::beat_t;
#(
    parameter bit SingleClock = 1'b0
) (
    input logic clk_i,
    input logic rst_i,
    input logic conv_clk_i,

    input  access_t access_i,
    output answer_t answer_o,

    output logic irq_o,
    output logic busy_o,
    output logic error_o,

    input logic        entropy_valid_i,
    input logic [31:0] entropy_i
);
  access_t core_access;
  answer_t core_answer;
  beat_t requests, results;
  logic requests_ready, flush;

  kln_bench u_bench (
      .clk_i,
      .rst_i,
      .flush_i         (flush),
      .access_i,
      .answer_o,
      .core_access_o   (core_access),
      .core_answer_i   (core_answer),
      .requests_o      (requests),
      .requests_ready_i(requests_ready),
      .results_i       (results)
  );

  kln_stream_core #(
      .SingleClock(SingleClock)
  ) u_core (
      .clk_i,
      .rst_i,
      .conv_clk_i,
      .access_i        (core_access),
      .answer_o        (core_answer),
      .requests_i      (requests),
      .requests_ready_o(requests_ready),
      .results_o       (results),
      .results_ready_i (1'b1),
      .flush_o         (flush),
      .irq_o,
      .busy_o,
      .error_o
  );

  logic unused_entropy;  // there is no key unit
  assign unused_entropy = ^{entropy_valid_i, entropy_i};
endmodule
