// The core of the `stream` profile, with its packets on AXI4-Stream and its registers on AXI4-Lite.
// docs/integrating/stream.md describes the packets, and integration.md there the other ports.
module kln_stream_top #(
    parameter bit SingleClock = 1'b0  // run the converter on clk_i, and ignore conv_clk_i
) (
    input logic clk_i,
    input logic rst_i,  // synchronous to clk_i
    input logic conv_clk_i,  // may be unrelated to clk_i

    // These have the standard names, by which vendor tools recognise the interface.
    input logic s_axil_awvalid,
    output logic s_axil_awready,
    input logic [11:0] s_axil_awaddr,
    input logic [2:0] s_axil_awprot,

    input logic s_axil_wvalid,
    output logic s_axil_wready,
    input logic [31:0] s_axil_wdata,
    input logic [3:0] s_axil_wstrb,

    output logic s_axil_bvalid,
    input logic s_axil_bready,
    output logic [1:0] s_axil_bresp,

    input logic s_axil_arvalid,
    output logic s_axil_arready,
    input logic [11:0] s_axil_araddr,
    input logic [2:0] s_axil_arprot,

    output logic s_axil_rvalid,
    input logic s_axil_rready,
    output logic [31:0] s_axil_rdata,
    output logic [1:0] s_axil_rresp,

    input logic s_axis_tvalid,
    output logic s_axis_tready,
    input logic [31:0] s_axis_tdata,
    input logic s_axis_tlast,

    output logic m_axis_tvalid,
    input logic m_axis_tready,
    output logic [31:0] m_axis_tdata,
    output logic m_axis_tlast,

    output logic irq_o,   // a level
    output logic busy_o,  // a request is pending
    output logic error_o  // the oldest request failed, or an access was refused
);
  kln_bus_pkg::access_t access;
  kln_bus_pkg::answer_t answer;
  logic unused_flush;

  kln_axil_port u_port (
      .clk_i,
      .rst_i,
      .awvalid_i(s_axil_awvalid),
      .awready_o(s_axil_awready),
      .awaddr_i (s_axil_awaddr[11:2]),
      .wvalid_i (s_axil_wvalid),
      .wready_o (s_axil_wready),
      .wdata_i  (s_axil_wdata),
      .wstrb_i  (s_axil_wstrb),
      .bvalid_o (s_axil_bvalid),
      .bready_i (s_axil_bready),
      .bresp_o  (s_axil_bresp),
      .arvalid_i(s_axil_arvalid),
      .arready_o(s_axil_arready),
      .araddr_i (s_axil_araddr[11:2]),
      .rvalid_o (s_axil_rvalid),
      .rready_i (s_axil_rready),
      .rdata_o  (s_axil_rdata),
      .rresp_o  (s_axil_rresp),
      .access_o (access),
      .answer_i (answer)
  );

  kln_stream_core #(
      .SingleClock(SingleClock)
  ) u_core (
      .clk_i,
      .rst_i,
      .conv_clk_i,
      .access_i(access),
      .answer_o(answer),
      .requests_i({s_axis_tvalid, s_axis_tlast, s_axis_tdata}),
      .requests_ready_o(s_axis_tready),
      .results_o({m_axis_tvalid, m_axis_tlast, m_axis_tdata}),
      .results_ready_i(m_axis_tready),
      .flush_o(unused_flush),
      .irq_o,
      .busy_o,
      .error_o
  );

  logic unused_inputs;
  assign unused_inputs = ^{s_axil_awaddr[1:0], s_axil_awprot, s_axil_araddr[1:0], s_axil_arprot};
endmodule
