// The core behind an APB4 completer. docs/integration.md describes the ports.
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
    output logic error_o  // the oldest request failed, or an access was refused
);
  kln_registers_pkg::kln__out_t from_registers;
  kln_registers_pkg::kln__in_t to_registers;
  logic bus_error_q;

  kln_registers_apb u_registers (
      .clk(clk_i),
      .rst(rst_i),
      .s_apb_psel,
      .s_apb_penable,
      .s_apb_pwrite,
      .s_apb_pprot,
      .s_apb_paddr,
      .s_apb_pwdata,
      .s_apb_pstrb,
      .s_apb_pready,
      .s_apb_prdata,
      .s_apb_pslverr,
      .hwif_in(to_registers),
      .hwif_out(from_registers)
  );

  always_ff @(posedge clk_i) bus_error_q <= !rst_i && s_apb_pready && s_apb_pslverr;

  kln_core #(
      .SingleClock(SingleClock)
  ) u_core (
      .clk_i,
      .rst_i,
      .conv_clk_i,
      .registers_i(from_registers),
      .registers_o(to_registers),
      .bus_error_i(bus_error_q),
      .irq_o,
      .busy_o,
      .error_o
  );
endmodule
