// The core behind an AXI4-Lite slave. docs/integrating/integration.md describes the ports.
module kln_top #(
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

    output logic irq_o,   // a level
    output logic busy_o,  // a request is pending
    output logic error_o, // the oldest request failed, or an access was refused

    // Fresh random words, for a build with key slots. They may be left unconnected.
    input logic        entropy_valid_i = 1'b0,
    input logic [31:0] entropy_i = '0
);
  kln_bus_pkg::access_t access;
  kln_bus_pkg::answer_t answer;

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

  kln_core #(
      .SingleClock(SingleClock)
  ) u_core (
      .clk_i,
      .rst_i,
      .conv_clk_i,
      .access_i(access),
      .answer_o(answer),
      .irq_o,
      .busy_o,
      .error_o,
      .entropy_valid_i,
      .entropy_i
  );

  logic unused_inputs;
  assign unused_inputs = ^{s_axil_awaddr[1:0], s_axil_awprot, s_axil_araddr[1:0], s_axil_arprot};
endmodule
