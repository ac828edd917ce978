// kln_engine around the abstract converter, with every input free but the first cycle's reset.
module kln_free_engine
  import kln_config_pkg::*;
  import kln_engine_proof_pkg::*;
(
    input  logic      clk_i,
    input  stimulus_t stimulus_i,
    output logic      started_o = 1'b0,
    output logic      asks_for_term_o,
    output logic      takes_last_term_o,
    output logic      converter_busy_o
);
  always_ff @(posedge clk_i) started_o <= 1'b1;

  kln_engine dut (
      .clk_i,
      .rst_i          (stimulus_i.rst || !started_o),
      .conv_clk_i     (clk_i),
      .abort_i        (stimulus_i.abort),
      .idle_o         (),
      .scalar_valid_i (stimulus_i.scalar_valid),
      .scalar_ready_o (),
      .scalar_word_i  (stimulus_i.scalar_word),
      .scalar_mode_i  (stimulus_i.scalar_mode),
      .start_valid_i  (stimulus_i.start_valid),
      .start_ready_o  (),
      .start_command_i(stimulus_i.command),
      .operand_read_o (),
      .operand_index_o(),
      .operand_i      (stimulus_i.operand),
      .operand_wide_i (stimulus_i.operand_wide),
      .result_write_o (),
      .result_index_o (),
      .result_o       (),
      .done_o         (),
      .error_o        (),
      .infinity_o     (),
      .engine_cycles_o()
  );

  if (HasConverter) begin : gen_converter
    assign dut.u_scalars.gen_converter.u_converter.pace = stimulus_i.pace;
    assign dut.u_scalars.gen_converter.u_converter.choice = stimulus_i.term;
    assign asks_for_term_o = dut.u_scalars.gen_converter.u_converter.term_ready_i;
    logic last;
    assign last = dut.u_scalars.gen_converter.u_converter.term_o.last;
    assign takes_last_term_o = asks_for_term_o && last;
    assign converter_busy_o = dut.u_scalars.gen_converter.u_converter.busy_o;
  end else begin : gen_bits_only
    assign {asks_for_term_o, takes_last_term_o, converter_busy_o} = '0;
  end
endmodule
