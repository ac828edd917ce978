// The core without its bus: the front end and the engine. A top level adds a register block.
module kln_core
  import kln_config_pkg::M;
#(
    parameter bit SingleClock = 1'b0
) (
    input logic clk_i,
    input logic rst_i,
    input logic conv_clk_i,

    input  kln_registers_pkg::kln__out_t registers_i,
    output kln_registers_pkg::kln__in_t  registers_o,
    input  logic                         bus_error_i,

    output logic irq_o,
    output logic busy_o,
    output logic error_o
);
  logic abort, idle, scalar_valid, scalar_ready, start_valid, start_ready;
  logic operand_read, operand_wide, result_write, result_index, done, infinity;
  logic [31:0] scalar_word, engine_cycles;
  logic [1:0] scalar_mode;
  logic [2:0] operand_index;
  logic [3:0] start_command, error;
  logic [M-1:0] operand, result;

  kln_front_end u_front_end (
      .clk_i,
      .rst_i,
      .registers_i,
      .registers_o,
      .bus_error_i,
      .irq_o,
      .busy_o,
      .error_o,
      .abort_o(abort),
      .idle_i(idle),
      .scalar_valid_o(scalar_valid),
      .scalar_ready_i(scalar_ready),
      .scalar_word_o(scalar_word),
      .scalar_mode_o(scalar_mode),
      .start_valid_o(start_valid),
      .start_ready_i(start_ready),
      .start_command_o(start_command),
      .operand_read_i(operand_read),
      .operand_index_i(operand_index),
      .operand_o(operand),
      .operand_wide_o(operand_wide),
      .result_write_i(result_write),
      .result_index_i(result_index),
      .result_i(result),
      .done_i(done),
      .error_i(error),
      .infinity_i(infinity),
      .engine_cycles_i(engine_cycles)
  );

  kln_engine u_engine (
      .clk_i,
      .rst_i,
      .conv_clk_i(SingleClock ? clk_i : conv_clk_i),
      .abort_i(abort),
      .idle_o(idle),
      .scalar_valid_i(scalar_valid),
      .scalar_ready_o(scalar_ready),
      .scalar_word_i(scalar_word),
      .scalar_mode_i(scalar_mode),
      .start_valid_i(start_valid),
      .start_ready_o(start_ready),
      .start_command_i(start_command),
      .operand_read_o(operand_read),
      .operand_index_o(operand_index),
      .operand_i(operand),
      .operand_wide_i(operand_wide),
      .result_write_o(result_write),
      .result_index_o(result_index),
      .result_o(result),
      .done_o(done),
      .error_o(error),
      .infinity_o(infinity),
      .engine_cycles_o(engine_cycles)
  );
endmodule
