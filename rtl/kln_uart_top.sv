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
    output logic activity_o  // a frame is being served
);
  if (ClocksPerBit < 8) begin : g_check
    $error("ClocksPerBit must be at least 8");
  end

  logic rx_valid, tx_valid, tx_ready, read, write, read_done, write_done;
  logic [7:0] rx_data, tx_data;
  logic [9:0] address;
  logic [31:0] write_data, read_data;

  kln_uart_rx #(
      .ClocksPerBit(ClocksPerBit)
  ) u_rx (
      .clk_i,
      .rst_i,
      .rx_i   (uart_rx_i),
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
      .tx_o   (uart_tx_o)
  );

  kln_bridge u_bridge (
      .clk_i,
      .rst_i,
      .rx_valid_i  (rx_valid),
      .rx_data_i   (rx_data),
      .tx_valid_o  (tx_valid),
      .tx_ready_i  (tx_ready),
      .tx_data_o   (tx_data),
      .read_o      (read),
      .write_o     (write),
      .address_o   (address),
      .write_data_o(write_data),
      .done_i      (read_done || write_done),
      .read_data_i (read_data),
      .active_o    (activity_o)
  );

  // The bridge waits for each response, and a slave with nothing in flight is ready at once. The
  // host finds errors in the status register.
  logic unused_awready, unused_wready, unused_arready, unused_irq;
  logic [1:0] unused_bresp, unused_rresp;

  kln_top #(
      .SingleClock(SingleClock)
  ) u_top (
      .clk_i,
      .rst_i,
      .conv_clk_i,
      .s_axil_awvalid(write),
      .s_axil_awready(unused_awready),
      .s_axil_awaddr ({address, 2'b00}),
      .s_axil_awprot (3'b000),
      .s_axil_wvalid (write),
      .s_axil_wready (unused_wready),
      .s_axil_wdata  (write_data),
      .s_axil_wstrb  (4'b1111),
      .s_axil_bvalid (write_done),
      .s_axil_bready (1'b1),
      .s_axil_bresp  (unused_bresp),
      .s_axil_arvalid(read),
      .s_axil_arready(unused_arready),
      .s_axil_araddr ({address, 2'b00}),
      .s_axil_arprot (3'b000),
      .s_axil_rvalid (read_done),
      .s_axil_rready (1'b1),
      .s_axil_rdata  (read_data),
      .s_axil_rresp  (unused_rresp),
      .irq_o         (unused_irq),
      .busy_o,
      .error_o
  );
endmodule
