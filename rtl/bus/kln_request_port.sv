// The write side of the request window. It stores a word in the open slot, submits the slot, or
// refuses.
module kln_request_port
  import kln_bus_pkg::*;
  import kln_config_pkg::*;
(
    input logic clk_i,
    input logic rst_i,

    input  logic        request_i,
    input  logic [ 7:0] address_i,  // of a word
    input  logic [ 3:0] strobe_i,
    input  logic [31:0] data_i,
    output logic        ack_o,

    input  logic   stall_i,
    input  logic   locked_i,  // an earlier refusal stands
    input  logic   full_i,
    output error_e refusal_o, // ErrorNone except beside ack_o

    output logic submit_o,
    output logic [3:0] command_o,
    output logic [3:0] operand_strobe_o,
    output logic [3:0] scalar_strobe_o,
    output logic [2:0] row_o,
    output word_index_t word_o,
    output logic [31:0] data_o
);
  localparam int TopScalarBits = ScalarBits - 32 * (Words - 1);

  logic waiting_q, checked_q;
  logic [ 2:0] row_q;
  logic [ 4:0] word_q;
  logic [ 3:0] strobe_q;
  logic [31:0] data_q;

  always_ff @(posedge clk_i) begin
    waiting_q <= !rst_i && (request_i || (waiting_q && !ack_o));
    checked_q <= !rst_i && waiting_q && !ack_o;
    if (!waiting_q) {row_q, word_q, strobe_q, data_q} <= {address_i, strobe_i, data_i};
  end

  // What is wrong with the write itself.
  logic is_command, is_scalar, too_long;
  error_e flaw_q;

  assign is_command = row_q == RowCommand;
  assign is_scalar  = row_q[2:1] == RowScalars[2:1];

  always_comb begin
    too_long = 1'b0;
    for (int i = TopScalarBits / 8; i < 4; i++) too_long |= strobe_q[i] && |data_q[8*i+:8];
  end

  always_ff @(posedge clk_i) begin
    flaw_q <= ErrorNone;
    if (is_scalar && word_q == 5'(Words - 1) && too_long) flaw_q <= ErrorRange;
    if (is_command && !(strobe_q[0] && data_q[7:4] == '0 && Commands[data_q[3:0]]))
      flaw_q <= ErrorCommand;
    if (is_command ? word_q != '0 : !UsedWords[word_q]) flaw_q <= ErrorAddress;
    if (full_i) flaw_q <= ErrorQueueFull;
  end

  logic accept, store;

  assign ack_o = checked_q && !stall_i;
  assign refusal_o = ack_o ? flaw_q : ErrorNone;
  assign accept = ack_o && flaw_q == ErrorNone && !locked_i;
  assign submit_o = accept && is_command;
  assign command_o = data_q[3:0];
  assign store = accept && !is_command;
  assign operand_strobe_o = store && !is_scalar ? strobe_q : '0;
  assign scalar_strobe_o = store && is_scalar ? strobe_q : '0;
  assign {row_o, word_o, data_o} = {row_q, word_q[WordBits-1:0], data_q};
endmodule
