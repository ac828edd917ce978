// The core without its bus: the register map, the queue and the engines. A top level adds a port
// from rtl/bus.
module kln_core
  import kln_bus_pkg::*;
  import kln_engine_pkg::*;
  import kln_layout_pkg::Cores;
  import kln_queue_pkg::*;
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
  to_queue_t to_queue;
  from_queue_t from_queue;
  to_engine_t to_engines[Cores];
  from_engine_t from_engines[Cores];

  logic unused_entropy;
  assign unused_entropy = ^{entropy_valid_i, entropy_i};

  kln_register_port u_registers (
      .clk_i,
      .rst_i,
      .access_i,
      .answer_o,
      .queue_o(to_queue),
      .queue_i(from_queue),
      .keys_i ('0),
      .irq_o,
      .busy_o,
      .error_o
  );

  kln_queue u_queue (
      .clk_i,
      .rst_i,
      .host_i   (to_queue),
      .host_o   (from_queue),
      .engines_o(to_engines),
      .engines_i(from_engines)
  );

  for (genvar i = 0; i < Cores; i++) begin : gen_engine
    kln_engine u_engine (
        .clk_i,
        .rst_i,
        .conv_clk_i(SingleClock ? clk_i : conv_clk_i),
        .queue_i   (to_engines[i]),
        .queue_o   (from_engines[i])
    );
  end
endmodule
