// Gathers the result of the running request: what its checks have found, and its cycle count.
//
// An instruction names a test of a field element, and a verdict: what it means if the test holds.
// VerdictFlag copies the answer to the flag, on which later instructions can select or branch. Each
// other verdict sets a bit that stays set until the request is over.
module kln_outcome
  import kln_config_pkg::*;
  import kln_engine_pkg::*;
  import kln_microcode_pkg::*;
(
    input logic clk_i,
    input logic clear_i,

    input logic     [M-1:0] value_i,
    input test_e            test_i,
    input verdict_e         verdict_i,
    input logic             out_of_range_i,
    input counter_e         counter_i,
    input logic             done_i,
    input tag_t             tag_i,

    output logic    flag_o,
    output logic    refused_o,  // a check has failed
    output result_t result_o
);
  logic holds;
  kln_tester u_tester (
      .clk_i,
      .value_i,
      .test_i,
      .holds_o(holds)
  );

  verdict_e verdict_q;  // delayed by a cycle, as the tester's answer is
  logic range_q, off_curve_q, subgroup_q, fault_q, infinity_q, counting_q;
  logic [23:0] cycles_q;  // the longest request, two bit-serial ladders on 571 bits, needs 22 bits

  always_ff @(posedge clk_i) begin
    if (clear_i) begin
      verdict_q <= VerdictNone;
      {flag_o, range_q, off_curve_q, subgroup_q, fault_q, infinity_q, counting_q, cycles_q} <= '0;
    end else begin
      verdict_q <= verdict_i;
      if (verdict_q == VerdictFlag) flag_o <= holds;
      if (out_of_range_i) range_q <= 1'b1;
      if (holds && verdict_q == VerdictOffCurve) off_curve_q <= 1'b1;
      if (holds && verdict_q == VerdictSubgroup) subgroup_q <= 1'b1;
      if (holds && verdict_q == VerdictFault) fault_q <= 1'b1;
      if (holds && verdict_q == VerdictInfinity) infinity_q <= 1'b1;

      if (counter_i != CounterNone) counting_q <= counter_i == CounterStart;
      if (counting_q) cycles_q <= cycles_q + 1'b1;
    end
  end

  // A program runs to its end after a failed check, so later checks may fail too, on values that
  // mean nothing. The error is that of the earliest check.
  error_e error;

  always_comb begin
    if (range_q) error = ErrorRange;
    else if (off_curve_q) error = ErrorOffCurve;
    else if (subgroup_q) error = ErrorSubgroup;
    else if (fault_q) error = ErrorFault;
    else error = ErrorNone;
  end

  assign refused_o = range_q || off_curve_q || subgroup_q || fault_q;
  assign result_o = '{
          valid: done_i,
          tag: tag_i,
          error: error,
          kind: infinity_q ? KindInfinity : KindPoint,
          cycles: 32'(cycles_q)
      };
endmodule
