// What a request has come to so far: the flag, its verdicts and its engine cycles.
module kln_outcome
  import kln_config_pkg::*;
  import kln_microcode_pkg::*;
(
    input logic clk_i,
    input logic clear_i,

    input logic     [M-1:0] value_i,
    input test_e            test_i,
    input verdict_e         verdict_i,
    input logic             out_of_range_i,
    input counter_e         counter_i,

    output logic          flag_o,
    output logic          refused_o,
    output error_e        error_o,
    output logic          infinity_o,
    output logic   [31:0] engine_cycles_o
);
  logic holds;
  kln_tester u_tester (
      .clk_i,
      .value_i,
      .test_i,
      .holds_o(holds)
  );

  verdict_e verdict_q;
  logic range_q, off_curve_q, subgroup_q, fault_q, infinity_q, counting_q;
  logic [23:0] cycles_q;  // two bit-serial ladders on 571 bits take 22

  always_ff @(posedge clk_i) begin
    verdict_q <= verdict_i;
    if (verdict_q == VerdictFlag) flag_o <= holds;
    if (out_of_range_i) range_q <= 1'b1;
    if (holds && verdict_q == VerdictOffCurve) off_curve_q <= 1'b1;
    if (holds && verdict_q == VerdictSubgroup) subgroup_q <= 1'b1;
    if (holds && verdict_q == VerdictFault) fault_q <= 1'b1;
    if (holds && verdict_q == VerdictInfinity) infinity_q <= 1'b1;

    if (counter_i != CounterNone) counting_q <= counter_i == CounterStart;
    if (counting_q) cycles_q <= cycles_q + 1'b1;

    if (clear_i) begin
      verdict_q <= VerdictNone;
      {flag_o, range_q, off_curve_q, subgroup_q, fault_q, infinity_q, counting_q, cycles_q} <= '0;
    end
  end

  // A later check means nothing once an earlier one has failed.
  assign refused_o = range_q || off_curve_q || subgroup_q || fault_q;
  assign error_o = range_q ? ErrorRange : off_curve_q ? ErrorOffCurve :
      subgroup_q ? ErrorSubgroup : fault_q ? ErrorFault : ErrorNone;
  assign infinity_o = infinity_q && !refused_o;
  assign engine_cycles_o = 32'(cycles_q);
endmodule
