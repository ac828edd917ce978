// Looks for a flipped bit in the key unit's control, by keeping a second copy of it.
//
// The numbers need no copy, since the program checks its own work. It gives each result before that
// check and again after it, and the two must agree here.
module kln_key_checks
  import kln_engine_pkg::*;
  import kln_key_pkg::*;
  import kln_key_slots_pkg::*;
  import kln_layout_pkg::key_command_t;
  import kln_seal_pkg::folded;
(
    input logic clk_i,
    input logic rst_i,
    input logic flush_i,

    // The life of a command: the events, and the registers that follow them.
    input logic start_i,
    input logic ends_i,
    input logic rests_i,
    input logic active_i,
    input logic clear_i,

    // What the sequencer is given, and what it says.
    input logic  [31:0] conditions_i,
    input logic         issued_i,
    input logic         moved_i,
    input logic         running_i,
    input move_t        move_i,
    input logic         moving_i,
    input logic  [ 7:0] act_i,
    input logic         finish_i,

    // What kln_key_exchange is given, and what it says.
    input tag_t            tag_i,
    input logic            take_command_i,
    input logic     [31:0] scalar_word_i,
    input element_t        element_i,

    input slot_order_t slot_order_i,
    input directory_t  directory_i,

    output logic fault_o  // from the cycle of the flip, until the command is over
);
  logic active_q, clear_q;
  tag_t tag_q;
  key_command_t command_q;
  logic [1:0][15:0] given_q;

  always_ff @(posedge clk_i) begin
    clear_q <= ends_i;
    if (rst_i || start_i) active_q <= 1'b1;
    else if (rests_i) active_q <= 1'b0;

    if (clear_q) begin
      {tag_q, command_q, given_q} <= '0;
    end else begin
      if (start_i) tag_q <= tag_i;
      if (take_command_i) command_q <= scalar_word_i[$bits(key_command_t)-1:0];
      if (element_i.valid)
        given_q[element_i.index] <= given_q[element_i.index] ^ folded(element_i.value);
    end
  end

  move_t move;
  control_t control;
  logic [7:0] act;
  logic running, moving, finish;

  /* verilator lint_off PINCONNECTEMPTY */
  kln_key_sequencer u_sequencer (
      .clk_i,
      .flush_i,
      .start_i,
      .running_o  (running),
      .rom_empty_o(),
      .code_i     (command_q.code[3:0]),
      .conditions_i,
      .move_o     (move),
      .moving_o   (moving),
      .issued_i,
      .moved_i,
      .control_o  (control),
      .act_o      (act),
      .finish_o   (finish)
  );
  /* verilator lint_on PINCONNECTEMPTY */

  directory_t directory;

  kln_key_directory u_directory (
      .clk_i,
      .rst_i,
      .order_i    (slot_order_i),
      .directory_o(directory)
  );

  logic strays, differs, changed, fault_q;

  assign strays = {running, move, moving, act, finish} !=
      {running_i, move_i, moving_i, act_i, finish_i};
  assign differs = {active_q, clear_q, tag_q, command_q} !=
      {active_i, clear_i, element_i.tag, slot_order_i.command};
  // A command that fails may have given its result only once.
  assign changed = finish && control.error == '0 && !control.relay && given_q != '0;
  // Directories that differ stay so until a reset. Plain requests have no need of them.
  assign fault_o = fault_q || strays || differs || changed || active_q && directory != directory_i;

  always_ff @(posedge clk_i) fault_q <= !flush_i && active_q && fault_o;

  logic unused_members;
  assign unused_members = ^{control, scalar_word_i};
endmodule
