// The core behind a Wishbone B4 slave. docs/integrating/integration.md describes the ports.
module kln_wishbone_top #(
    parameter bit SingleClock = 1'b0  // run the converter on clk_i, and ignore conv_clk_i
) (
    input logic clk_i,
    input logic rst_i,  // synchronous to clk_i
    input logic conv_clk_i,  // may be unrelated to clk_i

    input logic s_wb_cyc,
    input logic s_wb_stb,
    input logic s_wb_we,
    input logic [9:0] s_wb_adr,  // of a word: bits 11:2 of the byte address
    input logic [31:0] s_wb_dat_w,
    input logic [3:0] s_wb_sel,
    output logic s_wb_ack,
    output logic s_wb_err,
    output logic [31:0] s_wb_dat_r,

    output logic irq_o,   // a level
    output logic busy_o,  // a request is pending
    output logic error_o, // the oldest request failed, or an access was refused

    // Fresh random words, for a build with key slots. They may be left unconnected.
    input logic        entropy_valid_i = 1'b0,
    input logic [31:0] entropy_i = '0
);
  kln_bus_pkg::access_t access;
  kln_bus_pkg::answer_t answer;

  kln_wishbone_port u_port (
      .clk_i,
      .rst_i,
      .cyc_i(s_wb_cyc),
      .stb_i(s_wb_stb),
      .we_i(s_wb_we),
      .adr_i(s_wb_adr),
      .dat_i(s_wb_dat_w),
      .sel_i(s_wb_sel),
      .ack_o(s_wb_ack),
      .err_o(s_wb_err),
      .dat_o(s_wb_dat_r),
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
endmodule
