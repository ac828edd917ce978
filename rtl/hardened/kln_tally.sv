// The checksum of a request's command and scalars, from the terms that the datapath is given.
//
// It is the number whose digits are the command and each scalar in turn, modulo the prime
// 2^SealBits - 1, and is never 0. The host has sent the same as the request's seal. For the ladder
// it follows from the bits. A window has a residue too, since tau has one. The windows' sum differs
// from the scalar by an offset, which the converter has added up and sends with each term.
module kln_tally
  import kln_config_pkg::*;
  import kln_converter_pkg::ABits;
  import kln_fap_pkg::*;
  import kln_microcode_pkg::*;
  import kln_seal_pkg::*;
(
    input logic clk_i,
    input logic clear_i,

    input logic       start_i,
    input logic [3:0] command_i,

    input logic bit_valid_i,
    input logic bit_i,

    // The ladder needs none of these.
    /* verilator lint_off UNUSEDSIGNAL */
    input logic                   open_i,
    input logic                   offset_valid_i,
    input logic    [   ABits-1:0] offset_i,
    input logic                   lookup_i,        // once for each window
    input logic    [StepBits-1:0] step_i,
    input window_t                window_i,
    /* verilator lint_on UNUSEDSIGNAL */

    output logic [SealBits-1:0] tally_o
);
  residue_t addend;

  if (TableFirst) begin : gen_windows
    logic [StepBits-1:0] step_q;
    window_t window_q;
    residue_t residue, offset, addend_q;

    assign offset = add(offset_i[SealBits-1:0], SealBits'(offset_i >> SealBits));

    kln_residues_rom u_rom (
        .clk_i,
        .read_i   (1'b1),
        .address_i(clear_i ? '0 : {step_q, window_q}),
        .word_o   (residue)
    );

    always_ff @(posedge clk_i) begin
      {step_q, window_q} <= lookup_i && !clear_i ? {step_i, window_i} : '0;
      if (clear_i) addend_q <= '0;
      else addend_q <= offset_valid_i ? offset : residue;
    end
    assign addend = addend_q;
  end else begin : gen_bits_only
    assign addend = '0;
  end

  always_ff @(posedge clk_i) begin
    if (start_i) tally_o <= residue_t'(command_i);
    else if (clear_i) tally_o <= '0;
    else if (open_i) tally_o <= doubled(tally_o, ScalarBits);
    else if (bit_valid_i) tally_o <= add(doubled(tally_o, 1), residue_t'(bit_i));
    else tally_o <= add(tally_o, addend);
  end
endmodule
