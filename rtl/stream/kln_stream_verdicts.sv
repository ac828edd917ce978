// Tests the datapath's sums, and keeps for each turn what its tests have found, until its request
// ends. VerdictFlag copies the answer to the turn's flag. Each other verdict stays set.
module kln_stream_verdicts
  import kln_config_pkg::*;
  import kln_field_pkg::TraceMask;
  import kln_stream_code_pkg::*;
  import kln_stream_pkg::*;
  import kln_turn_pkg::*;
(
    input logic clk_i,

    input logic [M-1:0] sum_i,

    // A cycle later.
    input test_e    test_i,
    input verdict_e verdict_i,

    // Another cycle later. The term and the place are not needed.
    /* verilator lint_off UNUSEDSIGNAL */
    input owner_t judged_i,
    /* verilator lint_on UNUSEDSIGNAL */

    input  turn_t asking_i,
    output logic  refused_o,  // a check of that turn has failed
    output logic  flag_o,

    output outcome_t ending_o
);
  // Two levels of LUTs gather a group.
  localparam int GroupBits = 16;
  localparam int Groups = (M + GroupBits - 1) / GroupBits;

  logic [Groups-1:0] nonzero_q;
  logic trace_q, low_bit_q, holds_q;
  verdict_e verdict_q;

  logic [Groups-1:0][GroupBits-1:0] groups;
  assign groups = (Groups * GroupBits)'(sum_i);

  always_ff @(posedge clk_i) begin
    for (int i = 0; i < Groups; i++) nonzero_q[i] <= groups[i] != '0;
    {trace_q, low_bit_q} <= {^(sum_i & TraceMask), sum_i[0]};
    verdict_q <= verdict_i;
    case (test_i)
      TestNonzero: holds_q <= nonzero_q != '0;
      TestZero: holds_q <= nonzero_q == '0;
      TestTrace: holds_q <= trace_q;
      default: holds_q <= low_bit_q;
    endcase
  end

  typedef struct packed {logic off_curve, subgroup, fault, infinity, flag;} found_t;

  found_t so_far, found;
  // Whether the result is infinity matters only at the end.
  /* verilator lint_off UNUSEDSIGNAL */
  found_t asked, found_q;
  /* verilator lint_on UNUSEDSIGNAL */

  assign found = '{
          off_curve: so_far.off_curve || (holds_q && verdict_q == VerdictOffCurve),
          subgroup: so_far.subgroup || (holds_q && verdict_q == VerdictSubgroup),
          fault: so_far.fault || (holds_q && verdict_q == VerdictFault),
          infinity: so_far.infinity || (holds_q && verdict_q == VerdictInfinity),
          flag: verdict_q == VerdictFlag ? holds_q : so_far.flag
      };

  kln_lut_ram #(
      .Depth  (Turns),
      .Bits   ($bits(found_t)),
      .Strobes(1),
      .Reads  (2)
  ) u_found (
      .clk_i,
      .write_strobe_i (1'b1),
      .write_address_i(judged_i.turn),
      .write_data_i   (judged_i.ends ? found_t'(0) : found),
      .read_address_i ({asking_i, judged_i.turn}),
      .read_data_o    ({asked, so_far})
  );

  assign refused_o = asked.off_curve || asked.subgroup;
  assign flag_o = asked.flag;

  // A program runs to its end after a failed check, so later checks may fail too, on values that
  // mean nothing. The error is that of the earliest check.
  logic ends_q, active_q;
  error_e error;

  always_comb begin
    if (!active_q) error = ErrorRange;
    else if (found_q.off_curve) error = ErrorOffCurve;
    else if (found_q.subgroup) error = ErrorSubgroup;
    else if (found_q.fault) error = ErrorFault;
    else error = ErrorNone;
  end

  always_ff @(posedge clk_i) begin
    found_q <= found;
    {ends_q, active_q} <= {judged_i.ends && judged_i.present, judged_i.active};
    ending_o <= '{
        valid: ends_q,
        error: 3'(error),
        infinity: found_q.infinity && error == ErrorNone
    };
  end
endmodule
