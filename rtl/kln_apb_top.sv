// The core behind an APB4 completer. docs/integrating/integration.md describes the ports.
module kln_apb_top #(
    parameter bit SingleClock = 1'b0  // run the converter on clk_i, and ignore conv_clk_i
) (
    input logic clk_i,
    input logic rst_i,  // synchronous to clk_i
    input logic conv_clk_i,  // may be unrelated to clk_i

    // These have the standard names, by which vendor tools recognise the interface.
    input logic s_apb_psel,
    input logic s_apb_penable,
    input logic s_apb_pwrite,
    input logic [2:0] s_apb_pprot,
    input logic [11:0] s_apb_paddr,
    input logic [31:0] s_apb_pwdata,
    input logic [3:0] s_apb_pstrb,
    output logic s_apb_pready,
    output logic [31:0] s_apb_prdata,
    output logic s_apb_pslverr,

    output logic irq_o,   // a level
    output logic busy_o,  // a request is pending
    output logic error_o, // the oldest request failed, or an access was refused

    // Fresh random words, for a build with key slots. They may be left unconnected.
    input logic        entropy_valid_i = 1'b0,
    input logic [31:0] entropy_i = '0
);
  kln_bus_pkg::access_t access;
  kln_bus_pkg::answer_t answer;

  kln_apb_port u_port (
      .clk_i,
      .rst_i,
      .psel_i(s_apb_psel),
      .pwrite_i(s_apb_pwrite),
      .paddr_i(s_apb_paddr[11:2]),
      .pwdata_i(s_apb_pwdata),
      .pstrb_i(s_apb_pstrb),
      .pready_o(s_apb_pready),
      .prdata_o(s_apb_prdata),
      .pslverr_o(s_apb_pslverr),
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
      .irq_o,
      .busy_o,
      .error_o,
      .entropy_valid_i,
      .entropy_i
  );

  logic unused_inputs;
  assign unused_inputs = ^{s_apb_penable, s_apb_pprot, s_apb_paddr[1:0]};
endmodule
