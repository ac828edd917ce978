// A Wishbone B4 slave for classic cycles, in front of the register port.
//
// An access cannot be called back. If the master gives up a cycle, the access runs to its end, its
// answer is dropped, and the master's next cycle waits for that.
module kln_wishbone_port
  import kln_bus_pkg::*;
(
    input logic clk_i,
    input logic rst_i,

    input  logic        cyc_i,
    input  logic        stb_i,
    input  logic        we_i,
    input  logic [ 9:0] adr_i,  // of a word
    input  logic [31:0] dat_i,
    input  logic [ 3:0] sel_i,
    output logic        ack_o,
    output logic        err_o,
    output logic [31:0] dat_o,

    output access_t access_o,
    input  answer_t answer_i
);
  logic asking, answering;
  logic serving_q, awaited_q;  // the master has asked in every cycle since the access began

  assign asking = cyc_i && stb_i;

  logic serving_d, awaited_d;

  assign serving_d = serving_q ? !answer_i.valid : asking;
  assign awaited_d = asking && (awaited_q || !serving_q);

  kln_voted_register #(
      .Width(2)
  ) u_state (
      .clk_i,
      .next_i (rst_i ? '0 : {serving_d, awaited_d}),
      .value_o({serving_q, awaited_q})
  );

  assign access_o = '{
          valid: asking && !serving_q,
          write: we_i,
          address: adr_i,
          strobe: sel_i,
          data: dat_i
      };
  assign answering = answer_i.valid && awaited_q && asking;
  assign ack_o = answering && !answer_i.error;
  assign err_o = answering && answer_i.error;
  assign dat_o = answer_i.data;
endmodule
