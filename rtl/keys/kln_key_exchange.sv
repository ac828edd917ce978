// The key unit's side of the host's request: its scalars and operands on the way in, and its
// elements and result on the way out. Operands and elements pass through one shift register, most
// significant word first.
module kln_key_exchange
  import kln_config_pkg::M;
  import kln_config_pkg::OperandLatency;
  import kln_config_pkg::Words;
  import kln_engine_pkg::*;
  import kln_layout_pkg::key_command_t;
(
    input logic clk_i,
    input logic clear_i,
    input logic start_i,
    input logic running_i,

    input  tag_t                tag_i,
    input  logic         [31:0] scalar_word_i,
    input  operand_t            operand_i,
    output fetch_t              fetch_o,
    output element_t            element_o,
    output result_t             result_o,
    output key_command_t        command_o,

    input  logic        take_scalar_i,
    input  logic        take_command_i,
    input  logic        take_i,
    output logic [31:0] word_o,          // zero unless it is taken
    input  logic        put_i,
    input  logic [31:0] word_i,

    input  logic       fetch_i,
    input  logic       give_i,
    input  logic [2:0] index_i,
    output logic       busy_o,   // the queue's store is still at work on one of those two

    input logic        finish_i,
    input logic  [3:0] error_i,
    input kind_e       kind_i
);
  tag_t tag_q;
  logic [23:0] cycles_q;
  logic [OperandLatency-1:0] due_q;  // bit i is set i + 1 cycles after a fetch or an element
  logic fetching_q;
  logic [32*Words-1:0] shift_q;

  always_ff @(posedge clk_i) begin
    if (clear_i) begin
      {tag_q, cycles_q, command_o, due_q, fetching_q, busy_o} <= '0;
    end else begin
      if (start_i) tag_q <= tag_i;
      if (running_i) cycles_q <= cycles_q + 1'b1;
      if (take_command_i) command_o <= scalar_word_i[$bits(key_command_t)-1:0];
      due_q <= OperandLatency'({due_q, fetch_i || give_i});
      if (fetch_i || give_i) {busy_o, fetching_q} <= {1'b1, fetch_i};
      else if (due_q[OperandLatency-1]) {busy_o, fetching_q} <= '0;
    end
  end

  // An operand keeps too_wide as its bit M. It is then out of range here, and for the engine too.
  always_ff @(posedge clk_i) begin
    if (clear_i) shift_q <= '0;
    else if (fetching_q) shift_q <= (32 * Words)'(operand_i);
    else if (take_i || put_i) shift_q <= (32 * Words)'({shift_q, put_i ? word_i : 32'd0});
  end

  assign word_o = take_scalar_i ? scalar_word_i : take_i ? shift_q[32*Words-1-:32] : '0;
  assign fetch_o = '{valid: fetch_i, tag: tag_q, index: index_i};
  assign element_o = '{valid: give_i, tag: tag_q, index: index_i[0], value: shift_q[M-1:0]};
  assign result_o = '{
          valid: finish_i,
          tag: tag_q,
          error: error_i,
          kind: kind_i,
          cycles: 32'(cycles_q)
      };
endmodule
