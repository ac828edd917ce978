// Any engine that keeps to the interface. The harness drives `choice`, freely.
module kln_engine
  import kln_config_pkg::*;
  import kln_bus_proof_pkg::choice_t;
(
    input logic clk_i,
    input logic rst_i,
    input logic conv_clk_i,

    input  logic abort_i,
    output logic idle_o,

    input  logic        scalar_valid_i,
    output logic        scalar_ready_o,
    input  logic [31:0] scalar_word_i,
    input  logic [ 1:0] scalar_mode_i,

    input  logic       start_valid_i,
    output logic       start_ready_o,
    input  logic [3:0] start_command_i,

    output logic         operand_read_o,
    output logic [  2:0] operand_index_o,
    input  logic [M-1:0] operand_i,
    input  logic         operand_wide_i,

    output logic         result_write_o,
    output logic         result_index_o,
    output logic [M-1:0] result_o,

    output logic        done_o,
    output logic [ 3:0] error_o,
    output logic        infinity_o,
    output logic [31:0] engine_cycles_o
);
  choice_t choice;
  logic running_q;
  logic [1:0] writes_q;
  logic [$clog2(OperandLatency+1)-1:0] pause_q;  // until the next access or done_o
  logic may_act;

  assign may_act = running_q && pause_q == '0;
  assign idle_o = !running_q && choice.idle;
  assign scalar_ready_o = choice.scalar_ready;
  assign start_ready_o = !running_q && choice.start_ready;
  assign operand_read_o = may_act && choice.action == 1;
  assign operand_index_o = choice.index;
  assign result_write_o = may_act && choice.action == 2 && writes_q < 2;
  assign result_index_o = choice.index[0];
  assign result_o = choice.result;
  assign done_o = may_act && choice.action == 3;
  assign error_o = choice.error;
  assign infinity_o = choice.infinity;
  assign engine_cycles_o = choice.cycles;

  always_ff @(posedge clk_i) begin
    if (pause_q != '0) pause_q <= pause_q - 1'b1;
    if (operand_read_o || result_write_o) pause_q <= $bits(pause_q)'(OperandLatency - 1);
    if (result_write_o) writes_q <= writes_q + 1'b1;
    if (start_valid_i && start_ready_o) running_q <= 1'b1;
    if (done_o || abort_i || rst_i) {running_q, writes_q, pause_q} <= '0;
  end
endmodule
