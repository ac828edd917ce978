// The FAP behind its decoder, so that a bench can feed it instruction words.
module kln_fap_harness
  import kln_fap_pkg::*;
  import kln_field_pkg::M;
  import kln_microcode_pkg::instruction_t;
(
    input  logic                            clk_i,
    input  logic                            clear_i,
    input  logic [$bits(instruction_t)-1:0] word_i,
    input  logic [                   M-1:0] operand_i,
    output logic [                   M-1:0] tap_o
);
  control_t control;

  kln_decoder u_decoder (
      .instruction_i(word_i),
      .terms_i      ('0),
      .window_i     ('0),
      .masks_i      ('0),
      .flag_i       (1'b0),
      .last_bit_i   (1'b0),
      .control_o    (control)
  );

  /* verilator lint_off PINCONNECTEMPTY */
  kln_fap u_fap (
      .clk_i,
      .clear_i,
      .issue_i(1'b1),
      .control_i(control),
      .base_entry_i('0),
      .link_i('0),
      .link_o(),
      .operand_i,
      .parity_o(),
      .tap_o
  );
  /* verilator lint_on PINCONNECTEMPTY */
endmodule
