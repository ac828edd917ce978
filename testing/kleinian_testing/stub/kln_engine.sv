// Stands in for the engine, so that the bus side can be tested alone. It keeps to the engine's
// interface at its tightest timing, and its "result" shows every input:
//
//   x = P.x ^ Q.x ^ u      y = P.y ^ Q.y ^ BLIND ^ v      (u and v cut to m bits, 0 if not taken)
//
// x = 0 is infinity, y = 0 a fault, and a wide operand a range error; each writes its result too.
// It reports the command and the scalar mode where the cycle count belongs.
module kln_engine
  import kln_config_pkg::*;
  import kln_bus_pkg::ScalarCounts;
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
  localparam int Pause = 100;  // long enough for the host to fill the queue
  localparam int FirstWrite = 5 * OperandLatency + 1 + Pause;

  logic running_q, wide_q;
  logic [3:0] command_q;
  logic [1:0] scalars_due_q, mode_q, used_mode_q;
  logic [32*Words-1:0] scalar_q;
  logic [1:0][M-1:0] sum_q;
  int words_q, time_q;
  logic ticking;

  assign idle_o = !running_q;
  assign start_ready_o = !running_q;
  assign scalar_ready_o = words_q < Words;
  assign ticking = running_q && scalars_due_q == 0;

  assign operand_read_o = ticking && time_q < 5 * OperandLatency && time_q % OperandLatency == 0;
  assign operand_index_o = 3'(time_q / OperandLatency);
  assign result_index_o = time_q != FirstWrite;
  assign result_write_o = ticking && time_q inside {FirstWrite, FirstWrite + OperandLatency};
  assign result_o = sum_q[result_index_o];
  assign done_o = ticking && time_q == FirstWrite + 2 * OperandLatency;
  assign error_o = wide_q ? ErrorRange : sum_q[1] == '0 ? ErrorFault : ErrorNone;
  assign infinity_o = sum_q[0] == '0;
  assign engine_cycles_o = 32'({used_mode_q, command_q});

  always_ff @(posedge clk_i) begin
    if (scalar_valid_i && scalar_ready_o) begin
      scalar_q <= (32 * Words)'({scalar_q, scalar_word_i});
      mode_q   <= scalar_mode_i;
      words_q  <= words_q + 1;
    end
    if (start_valid_i && start_ready_o) begin
      {running_q, wide_q, sum_q, used_mode_q, time_q} <= '0;
      running_q <= 1'b1;
      command_q <= start_command_i;
      scalars_due_q <= ScalarCounts[start_command_i];
    end
    if (running_q && !ticking && !scalar_ready_o) begin
      sum_q[scalars_due_q!=ScalarCounts[command_q]] <= scalar_q[M-1:0];
      used_mode_q <= mode_q;
      scalars_due_q <= scalars_due_q - 1'b1;
      words_q <= 0;
    end
    if (ticking) time_q <= time_q + 1;
    for (int i = 0; i < 5; i++) begin
      if (ticking && time_q == (i + 1) * OperandLatency) begin
        sum_q[i%2==1||i==4] <= sum_q[i%2==1||i==4] ^ operand_i;
        wide_q <= wide_q || operand_wide_i;
      end
    end
    if (done_o) running_q <= 1'b0;
    if (rst_i || abort_i) {running_q, words_q} <= '0;
  end

  logic unused;
  assign unused = ^{conv_clk_i, scalar_q};
endmodule
