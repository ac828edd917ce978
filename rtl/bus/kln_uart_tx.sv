// Sends 8N1.
module kln_uart_tx #(
    parameter int ClocksPerBit = 8
) (
    input logic clk_i,
    input logic rst_i,

    input  logic       valid_i,
    output logic       ready_o,
    input  logic [7:0] data_i,

    output logic tx_o
);
  localparam int TimerBits = $clog2(ClocksPerBit);

  logic [TimerBits-1:0] timer_q;
  logic [8:0] rest_q;  // the bits to come, up to the stop bit
  logic busy_q, low_q, tick;

  assign tick = timer_q == TimerBits'(ClocksPerBit - 1);
  assign ready_o = !busy_q;
  // Flip-flops that power up at zero then leave the line idle.
  assign tx_o = !low_q;

  always_ff @(posedge clk_i) begin
    timer_q <= !busy_q || tick ? '0 : timer_q + 1'b1;
    if (!busy_q) begin
      if (valid_i) {rest_q, low_q, busy_q} <= {1'b1, data_i, 2'b11};
    end else if (tick) begin
      rest_q <= rest_q >> 1;
      low_q  <= rest_q != '0 && !rest_q[0];
      busy_q <= rest_q != '0;
    end

    if (rst_i) {busy_q, low_q} <= '0;
  end
endmodule
