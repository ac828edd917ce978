// A serial line in front of the register port. docs/integrating/boards.md has the protocol.
module kln_uart_port
  import kln_bus_pkg::*;
#(
    parameter int ClocksPerBit = 8
) (
    input logic clk_i,
    input logic rst_i,

    input  logic rx_i,     // asynchronous
    output logic tx_o,
    output logic active_o, // a frame is being served

    output access_t access_o,
    input  answer_t answer_i
);
  // The bridge needs 80 cycles for a byte.
  if (ClocksPerBit < 8) begin : gen_check
    $error("ClocksPerBit must be at least 8");
  end

  logic rx_valid, tx_valid, tx_ready;
  logic [7:0] rx_data, tx_data;

  kln_uart_rx #(
      .ClocksPerBit(ClocksPerBit)
  ) u_rx (
      .clk_i,
      .rst_i,
      .rx_i,
      .valid_o(rx_valid),
      .data_o (rx_data)
  );

  kln_uart_tx #(
      .ClocksPerBit(ClocksPerBit)
  ) u_tx (
      .clk_i,
      .rst_i,
      .valid_i(tx_valid),
      .ready_o(tx_ready),
      .data_i (tx_data),
      .tx_o
  );

  kln_bridge u_bridge (
      .clk_i,
      .rst_i,
      .rx_valid_i(rx_valid),
      .rx_data_i (rx_data),
      .tx_valid_o(tx_valid),
      .tx_ready_i(tx_ready),
      .tx_data_o (tx_data),
      .access_o,
      .answer_i,
      .active_o
  );
endmodule
