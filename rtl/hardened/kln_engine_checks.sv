// Looks for a flipped bit in an engine's control, and lets a result out only if it has found none.
//
// The datapath needs no such check: a flip there throws the result off the curve.
module kln_engine_checks
  import kln_config_pkg::*;
  import kln_engine_pkg::*;
  import kln_microcode_pkg::*;
(
    input logic clk_i,
    input logic flush_i,
    input logic clear_i,  // after each request, and after a flush

    // What the sequencer is given, and what it issues.
    input logic                      start_i,
    input logic         [       3:0] command_i,
    input logic                      term_ready_i,
    input logic         [Stages-1:0] term_last_i,
    input logic                      term_valid_i,
    input logic                      late_i,
    input logic                      issue_i,
    input instruction_t              instruction_i,

    // Of the controls for the next cycle, and of the registers that hold this cycle's.
    input logic next_parity_i,
    input logic held_parity_i,

    // What kln_outcome is given, and what it says.
    input logic      [M-1:0] value_i,
    input test_e             test_i,
    input verdict_e          verdict_i,
    input transfer_e         transfer_i,
    input logic              out_of_range_i,
    input logic              flag_i,
    input result_t           result_i,

    input logic [SealBits-1:0] tally_i,
    input logic                unseeded_i,
    input logic                fault_i,     // from the checks in other modules

    output logic    refused_o,
    output result_t result_o
);
  // ---- A second sequencer walks the program, and reads each word's signature from a second ROM.
  // Synthesis keeps only those of its columns that steer it.

  instruction_t second_word;
  logic second_issue, second_flag;
  logic [SignatureBits-1:0] signature;

  /* verilator lint_off PINCONNECTEMPTY */
  kln_sequencer u_sequencer (
      .clk_i,
      .flush_i,
      .start_i,
      .command_i,
      .running_o    (),
      .wiping_o     (),
      .rom_empty_o  (),
      .term_ready_i,
      .term_last_i,
      .term_valid_i,
      .more_rows_i  (1'b0),
      .flag_i       (second_flag),
      .late_i,
      .instruction_o(second_word),
      .issue_o      (second_issue)
  );

  always_comb begin
    signature = '0;
    for (int i = SignatureBits; i < $bits(instruction_t); i++) begin
      signature[i%SignatureBits] ^= instruction_i[i];
    end
  end

  // ---- A second copy of the tests and their verdicts

  result_t second_result;

  kln_outcome u_outcome (
      .clk_i,
      .clear_i,
      .value_i,
      .test_i,
      .verdict_i,
      .out_of_range_i,
      .counter_i(CounterNone),
      .done_i   (1'b0),
      .tag_i    ('0),
      .flag_o   (second_flag),
      .refused_o(),
      .result_o (second_result)
  );
  /* verilator lint_on PINCONNECTEMPTY */

  // ---- The verdict. A request has to earn it, so one that is cut short does not get it.

  logic parity_q, fault_q, sealed_q, passed_q;
  logic stored_q;  // the parity of all that was stored, which is each element twice
  logic strays, disagrees;

  assign strays = issue_i != second_issue || issue_i && signature != second_word.signature;
  assign disagrees = flag_i != second_flag || result_i.kind != second_result.kind ||
      result_i.error != second_result.error;

  always_ff @(posedge clk_i) begin
    parity_q <= next_parity_i;
    if (clear_i) begin
      {fault_q, sealed_q, stored_q, passed_q} <= '0;
    end else begin
      if (strays || disagrees || fault_i || parity_q != held_parity_i) fault_q <= 1'b1;
      if (transfer_i == TransferStore) stored_q <= stored_q ^ ^value_i;
      if (verdict_i == VerdictSeal) sealed_q <= value_i[SealBits-1:0] == tally_i && !stored_q;
      passed_q <= sealed_q && second_issue && second_word.flow == FlowDone;
    end
  end

  assign refused_o = fault_q || unseeded_i;

  always_comb begin
    result_o = result_i;
    if (result_i.error == ErrorNone && (!passed_q || fault_q || disagrees))
      result_o.error = ErrorFault;
    if (unseeded_i) result_o.error = ErrorEntropy;
  end

  logic unused_members;
  assign unused_members = ^{second_word, second_result, instruction_i.signature};
endmodule
