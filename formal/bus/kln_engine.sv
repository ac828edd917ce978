// Any engine that keeps to the interface. The harness drives `choice`, freely.
module kln_engine
  import kln_config_pkg::*;
  import kln_engine_pkg::*;
  import kln_bus_proof_pkg::choice_t;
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
  choice_t choice;
  logic running_q;
  tag_t tag_q;
  logic [1:0] elements_q;
  logic [$clog2(OperandLatency+1)-1:0] pause_q;  // until the next fetch, element or result
  logic may_act;

  assign may_act = running_q && pause_q == '0;
  assign queue_o = '{
          idle: !running_q && choice.idle,
          rom_empty: 1'b0,
          scalar_ready: choice.scalar_ready,
          request_ready: !running_q && choice.request_ready,
          fetch: '{may_act && choice.action == 1, tag_q, choice.index},
          element: '{
              may_act && choice.action == 2 && elements_q < 2,
              tag_q,
              choice.index[0],
              choice.element
          },
          result: '{may_act && choice.action == 3, tag_q, choice.error, choice.kind, choice.cycles}
      };

  always_ff @(posedge clk_i) begin
    if (queue_o.result.valid || queue_i.cancel || rst_i) begin
      {running_q, tag_q, elements_q, pause_q} <= '0;
    end else begin
      if (pause_q != '0) pause_q <= pause_q - 1'b1;
      if (queue_o.fetch.valid || queue_o.element.valid)
        pause_q <= $bits(pause_q)'(OperandLatency - 1);
      if (queue_o.element.valid) elements_q <= elements_q + 1'b1;
      if (queue_i.request.valid && queue_o.request_ready)
        {running_q, tag_q} <= {1'b1, queue_i.request.tag};
    end
  end
endmodule
