// The core without its bus: the front end and the engines. A top level adds a register block.
module kln_core
  import kln_bus_pkg::Cores;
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
  logic abort;
  logic [Cores-1:0] idle, scalar_valid, scalar_ready, start_valid, start_ready;
  logic [Cores-1:0] operand_read, operand_wide, result_write, result_index, done, infinity;
  logic [Cores-1:0][31:0] scalar_word, engine_cycles;
  logic [Cores-1:0][1:0] scalar_mode;
  logic [Cores-1:0][2:0] operand_index;
  logic [Cores-1:0][3:0] start_command, error;
  logic [Cores-1:0][M-1:0] operand, result;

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

  for (genvar i = 0; i < Cores; i++) begin : gen_engine
    kln_engine u_engine (
        .clk_i,
        .rst_i,
        .conv_clk_i(SingleClock ? clk_i : conv_clk_i),
        .abort_i(abort),
        .idle_o(idle[i]),
        .scalar_valid_i(scalar_valid[i]),
        .scalar_ready_o(scalar_ready[i]),
        .scalar_word_i(scalar_word[i]),
        .scalar_mode_i(scalar_mode[i]),
        .start_valid_i(start_valid[i]),
        .start_ready_o(start_ready[i]),
        .start_command_i(start_command[i]),
        .operand_read_o(operand_read[i]),
        .operand_index_o(operand_index[i]),
        .operand_i(operand[i]),
        .operand_wide_i(operand_wide[i]),
        .result_write_o(result_write[i]),
        .result_index_o(result_index[i]),
        .result_o(result[i]),
        .done_o(done[i]),
        .error_o(error[i]),
        .infinity_o(infinity[i]),
        .engine_cycles_o(engine_cycles[i])
    );
  end
endmodule
