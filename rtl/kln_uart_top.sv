// The core behind the UART bridge: what a board needs below its PLL.
module kln_uart_top #(
    parameter int ClocksPerBit = 8,    // clk_i over the baud rate; at least 8
    parameter bit SingleClock  = 1'b0
) (
    input logic clk_i,
    input logic rst_i,
    input logic conv_clk_i,

    input  logic uart_rx_i,
    output logic uart_tx_o,

    output logic busy_o,     // a request is pending
    output logic error_o,    // the oldest request failed, or an access was refused
    output logic activity_o,  // a frame is being served

    // Fresh random words, for a build with key slots. They may be left unconnected.
    input logic        entropy_valid_i = 1'b0,
    input logic [31:0] entropy_i = '0
);
  kln_bus_pkg::access_t access;
  kln_bus_pkg::answer_t answer;
  logic unused_irq;

  kln_uart_port #(
      .ClocksPerBit(ClocksPerBit)
  ) u_port (
      .clk_i,
      .rst_i,
      .rx_i(uart_rx_i),
      .tx_o(uart_tx_o),
      .active_o(activity_o),
      .access_o(access),
      .answer_i(answer)
  );

  kln_core #(
      .SingleClock(SingleClock)
  ) u_core (
      .clk_i,
      .rst_i,
      .conv_clk_i,
      .access_i(access),
      .answer_o(answer),
      .irq_o(unused_irq),
      .busy_o,
      .error_o,
      .entropy_valid_i,
      .entropy_i
  );
endmodule
