// Stands in for the engine, so that the bus side can be tested alone. It keeps to the engine's
// interface at its tightest timing, and its "result" shows every input:
//
//   x = P.x ^ Q.x ^ u      y = P.y ^ Q.y ^ BLIND ^ v      (u and v cut to m bits, 0 if not taken)
//
// x = 0 is infinity, y = 0 a fault, and a wide operand a range error; each writes its result too.
// It reports the command and the scalar mode where the cycle count belongs.
module kln_engine
  import kln_config_pkg::*;
  import kln_engine_pkg::*;
  import kln_layout_pkg::ScalarCounts;
(
    input logic clk_i,
    input logic rst_i,
    input logic conv_clk_i,

    input  to_engine_t   queue_i,
    output from_engine_t queue_o,

    // Only a hardened engine has a use for these.
    /* verilator lint_off UNUSEDSIGNAL */
    input logic        entropy_valid_i,
    input logic [31:0] entropy_i
    /* verilator lint_on UNUSEDSIGNAL */
);
  localparam int Pause = 100;  // long enough for the host to fill the queue
  localparam int FirstWrite = 5 * OperandLatency + 1 + Pause;

  logic running_q, wide_q;
  logic [3:0] command_q;
  logic [1:0] scalars_due_q, mode_q, used_mode_q;
  logic [32*Words-1:0] scalar_q;
  logic [1:0][M-1:0] sum_q;
  int words_q, time_q;
  tag_t tag_q;
  logic ticking, second;

  assign ticking = running_q && scalars_due_q == 0;
  assign second = time_q != FirstWrite;

  assign queue_o = '{
          idle: !running_q,
          rom_empty: 1'b0,
          request_ready: !running_q,
          scalar_ready: words_q < Words,
          fetch: '{
              valid: ticking && time_q < 5 * OperandLatency && time_q % OperandLatency == 0,
              tag: tag_q,
              index: 3'(time_q / OperandLatency)
          },
          element: '{
              valid: ticking && time_q inside {FirstWrite, FirstWrite + OperandLatency},
              tag: tag_q,
              index: second,
              value: sum_q[second]
          },
          result: '{
              valid: ticking && time_q == FirstWrite + 2 * OperandLatency,
              tag: tag_q,
              error: wide_q ? ErrorRange : sum_q[1] == '0 ? ErrorFault : ErrorNone,
              kind: sum_q[0] == '0 ? KindInfinity : KindPoint,
              cycles: 32'({used_mode_q, command_q})
          }
      };

  always_ff @(posedge clk_i) begin
    if (rst_i || queue_i.cancel) begin
      {running_q, words_q} <= '0;
    end else begin
      if (queue_i.scalar.valid && queue_o.scalar_ready) begin
        scalar_q <= (32 * Words)'({scalar_q, queue_i.scalar.word});
        mode_q   <= queue_i.scalar.mode;
        words_q  <= words_q + 1;
      end
      if (queue_i.request.valid && queue_o.request_ready) begin
        {wide_q, sum_q, used_mode_q, time_q} <= '0;
        running_q <= 1'b1;
        tag_q <= queue_i.request.tag;
        command_q <= queue_i.request.command;
        scalars_due_q <= ScalarCounts[queue_i.request.command];
      end
      if (running_q && !ticking && !queue_o.scalar_ready) begin
        sum_q[scalars_due_q!=ScalarCounts[command_q]] <= scalar_q[M-1:0];
        used_mode_q <= mode_q;
        scalars_due_q <= scalars_due_q - 1'b1;
        words_q <= 0;
      end
      if (ticking) time_q <= time_q + 1;
      for (int i = 0; i < 5; i++) begin
        if (ticking && time_q == (i + 1) * OperandLatency) begin
          sum_q[i%2==1||i==4] <= sum_q[i%2==1||i==4] ^ queue_i.operand.value;
          wide_q <= wide_q || queue_i.operand.too_wide;
        end
      end
      if (queue_o.result.valid) running_q <= 1'b0;
    end
  end

  logic unused;
  assign unused = ^{conv_clk_i, scalar_q};
endmodule
