// The core behind an AXI4-Lite slave. docs/integration.md describes the ports.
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
    output logic error_o  // the oldest request failed, or an access was refused
);
  kln_registers_pkg::kln__out_t from_registers;
  kln_registers_pkg::kln__in_t to_registers;
  logic bus_error;

  kln_registers_axi u_registers (
      .clk(clk_i),
      .rst(rst_i),
      .s_axil_awvalid,
      .s_axil_awready,
      .s_axil_awaddr,
      .s_axil_awprot,
      .s_axil_wvalid,
      .s_axil_wready,
      .s_axil_wdata,
      .s_axil_wstrb,
      .s_axil_bvalid,
      .s_axil_bready,
      .s_axil_bresp,
      .s_axil_arvalid,
      .s_axil_arready,
      .s_axil_araddr,
      .s_axil_arprot,
      .s_axil_rvalid,
      .s_axil_rready,
      .s_axil_rdata,
      .s_axil_rresp,
      .hwif_in(to_registers),
      .hwif_out(from_registers)
  );

  assign bus_error = (s_axil_bvalid && s_axil_bready && s_axil_bresp[1]) ||
      (s_axil_rvalid && s_axil_rready && s_axil_rresp[1]);

  kln_core #(
      .SingleClock(SingleClock)
  ) u_core (
      .clk_i,
      .rst_i,
      .conv_clk_i,
      .registers_i(from_registers),
      .registers_o(to_registers),
      .bus_error_i(bus_error),
      .irq_o,
      .busy_o,
      .error_o
  );
endmodule
