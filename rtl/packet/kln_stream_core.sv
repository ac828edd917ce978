// The core of the `stream` profile without its bus: the register map, the two stream ports, the
// queue and the engines.
module kln_stream_core
  import kln_bus_pkg::*;
  import kln_packet_pkg::beat_t;
  import kln_queue_pkg::*;
#(
    parameter bit SingleClock = 1'b0
) (
    input logic clk_i,
    input logic rst_i,
    input logic conv_clk_i,

    input  access_t access_i,
    output answer_t answer_o,

    input  beat_t requests_i,
    output logic  requests_ready_o,
    output beat_t results_o,
    input  logic  results_ready_i,
    output logic  flush_o,           // the cycle after a reset or an abort

    output logic irq_o,
    output logic busy_o,
    output logic error_o
);
  to_queue_t to_queue;
  from_queue_t from_queue;
  kln_stream_pkg::to_engines_t to_engines;
  kln_stream_pkg::from_engines_t from_engines;
  logic host_pending, holding;

  kln_register_port u_registers (
      .clk_i,
      .rst_i,
      .access_i,
      .answer_o,
      .queue_o(to_queue),
      .queue_i(from_queue),
      .seal_i ('0),
      .keys_i ('0),
      .irq_o,
      .busy_o (host_pending),
      .error_o
  );

  kln_packet_queue u_queue (
      .clk_i,
      .rst_i,
      .host_i   (to_queue),
      .host_o   (from_queue),
      .requests_i,
      .requests_ready_o,
      .results_o,
      .results_ready_i,
      .engines_o(to_engines),
      .engines_i(from_engines),
      .holding_o(holding)
  );

  kln_stream_engines u_engines (
      .clk_i,
      .rst_i,
      .conv_clk_i(SingleClock ? clk_i : conv_clk_i),
      .front_i   (to_engines),
      .front_o   (from_engines)
  );

  assign flush_o = to_engines.cancel;

  always_ff @(posedge clk_i) busy_o <= !rst_i && !flush_o && (host_pending || holding);
endmodule
