// Ends an access that a flipped bit has lost between the register port and the queue, where it
// would hold the bus for good. Only a busy queue has reason to keep an access waiting.
module kln_access_watchdog (
    input logic clk_i,
    input logic rst_i,

    input  logic access_i,
    input  logic answer_i,
    input  logic busy_i,
    output logic overdue_o  // for one cycle
);
  logic waiting_q;
  logic [7:0] waited_q;

  always_ff @(posedge clk_i) begin
    waiting_q <= !rst_i && (access_i || (waiting_q && !answer_i));
    waited_q  <= !rst_i && waiting_q && !answer_i && !busy_i ? waited_q + 1'b1 : '0;
    overdue_o <= !rst_i && &waited_q;
  end

`ifdef KLN_CONTRACTS
  always_ff @(posedge clk_i) if (!rst_i) NoAccessIsLost : assert (!overdue_o);
`endif
endmodule
