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
  // The register holds the line inverted, so that the line is idle when it powers up at zero.
  assign tx_o = !low_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) begin
      {busy_q, low_q} <= '0;
    end else if (!busy_q) begin
      if (valid_i) {busy_q, low_q} <= '1;
    end else if (tick) begin
      busy_q <= rest_q != '0;
      low_q  <= rest_q != '0 && !rest_q[0];
    end
  end

  always_ff @(posedge clk_i) begin
    timer_q <= !busy_q || tick ? '0 : timer_q + 1'b1;
    if (!busy_q && valid_i) rest_q <= {1'b1, data_i};
    else if (busy_q && tick) rest_q <= rest_q >> 1;
  end
endmodule
