// To the queue, the key unit is one more engine. The bus proofs put wires in its place, so that their
// free engine answers the key commands too, in every way that the interface allows.
module kln_key_unit
  import kln_engine_pkg::*;
  import kln_queue_pkg::*;
(
    input logic clk_i,
    input logic rst_i,

    input  to_engine_t   queue_i,
    output from_engine_t queue_o,
    output to_engine_t   engine_o,
    input  from_engine_t engine_i,

    input logic        entropy_valid_i,
    input logic [31:0] entropy_i,

    output key_status_t status_o
);
  assign {engine_o, queue_o} = {queue_i, engine_i};
  assign status_o = '0;
endmodule
