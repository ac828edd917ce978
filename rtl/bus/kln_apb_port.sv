// An APB4 completer in front of the register port. A transfer starts its access in the setup phase.
module kln_apb_port
  import kln_bus_pkg::*;
(
    input logic clk_i,
    input logic rst_i,

    input  logic        psel_i,
    input  logic        pwrite_i,
    input  logic [ 9:0] paddr_i,   // of a word
    input  logic [31:0] pwdata_i,
    input  logic [ 3:0] pstrb_i,
    output logic        pready_o,
    output logic [31:0] prdata_o,
    output logic        pslverr_o,

    output access_t access_o,
    input  answer_t answer_i
);
  logic serving_q;

  kln_voted_register u_state (
      .clk_i,
      .next_i (!rst_i && (serving_q ? !answer_i.valid : psel_i)),
      .value_o(serving_q)
  );

  assign access_o = '{
          valid: psel_i && !serving_q,
          write: pwrite_i,
          address: paddr_i,
          strobe: pstrb_i,
          data: pwdata_i
      };
  assign pready_o = answer_i.valid;
  assign prdata_o = answer_i.data;
  assign pslverr_o = answer_i.valid && answer_i.error;
endmodule
