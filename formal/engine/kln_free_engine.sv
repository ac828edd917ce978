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
      .queue_i        (stimulus_i.queue),
      .queue_o        (),
      .entropy_valid_i(stimulus_i.entropy_valid),
      .entropy_i      (stimulus_i.entropy)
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
