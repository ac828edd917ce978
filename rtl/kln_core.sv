// The core without its bus: the register map, the queue, the key unit if any, and the engines.
// A top level adds a port from rtl/bus.
module kln_core
  import kln_bus_pkg::*;
  import kln_engine_pkg::*;
  import kln_layout_pkg::Cores;
  import kln_layout_pkg::Keys;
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
  from_queue_t from_queue, to_registers;
  key_status_t key_status;
  logic [31:0] seal;
  to_engine_t from_lanes[Cores], to_engines[Cores];
  from_engine_t to_lanes[Cores], from_engines[Cores];

  kln_register_port u_registers (
      .clk_i,
      .rst_i,
      .access_i,
      .answer_o,
      .queue_o(to_queue),
      .queue_i(to_registers),
      .keys_i (key_status),
      .seal_i (seal),
      .irq_o,
      .busy_o,
      .error_o
  );

  kln_queue u_queue (
      .clk_i,
      .rst_i,
      .host_i   (to_queue),
      .host_o   (from_queue),
      .engines_o(from_lanes),
      .engines_i(to_lanes)
  );

  if (Keys > 0) begin : gen_keys
    kln_key_unit u_keys (
        .clk_i,
        .rst_i,
        .queue_i (from_lanes[0]),
        .queue_o (to_lanes[0]),
        .engine_o(to_engines[0]),
        .engine_i(from_engines[0]),
        .entropy_valid_i,
        .entropy_i,
        .status_o(key_status)
    );
  end else begin : gen_no_keys
    for (genvar i = 0; i < Cores; i++) begin : gen_wires
      assign to_engines[i] = from_lanes[i];
      assign to_lanes[i]   = from_engines[i];
    end
    assign key_status = '0;
  end

  if (kln_config_pkg::Hardened) begin : gen_hardened
    kln_result_seals u_seals (
        .clk_i,
        .flush_i  (rst_i || from_lanes[0].cancel),
        .element_i(to_lanes[0].element),
        .result_i (to_lanes[0].result),
        .collect_i(to_queue.collect && from_queue.oldest.done),
        .seal_o   (seal)
    );

    logic overdue;

    kln_access_watchdog u_watchdog (
        .clk_i,
        .rst_i,
        .access_i (access_i.valid),
        .answer_i (answer_o.valid),
        .busy_i   (from_queue.busy),
        .overdue_o(overdue)
    );

    always_comb begin
      to_registers = from_queue;
      to_registers.write_done |= overdue;
    end
  end else begin : gen_plain
    assign seal = '0;
    assign to_registers = from_queue;
  end

  for (genvar i = 0; i < Cores; i++) begin : gen_engine
    kln_engine u_engine (
        .clk_i,
        .rst_i,
        .conv_clk_i(SingleClock ? clk_i : conv_clk_i),
        .queue_i   (to_engines[i]),
        .queue_o   (from_engines[i]),
        .entropy_valid_i,
        .entropy_i
    );
  end
endmodule
