// Checks each write of the host. It then stores the word in the open slot, submits that slot, or
// refuses. A write is caught in its first cycle, judged in the second, and done in the third unless
// the lane stalls it.
//
// A key command has fields beside its code. Its whole word is stored as the lowest word of V, from
// where the key unit takes it.
module kln_request_port
  import kln_config_pkg::*;
  import kln_layout_pkg::*;
  import kln_queue_pkg::*;
(
    input logic clk_i,
    input logic rst_i,

    input  host_write_t write_i,
    output logic        done_o,
    output error_e      refusal_o, // ErrorNone except with done_o

    input  logic        stall_i,
    input  logic        locked_i,  // an earlier refusal stands
    input  logic        full_i,
    output lane_write_t write_o
);
  localparam int TopScalarBits = ScalarBits - 32 * (Words - 1);

  logic waiting_q, checked_q;
  logic [ 2:0] row_q;
  logic [ 4:0] word_q;
  logic [ 3:0] strobe_q;
  logic [31:0] data_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) begin
      {waiting_q, checked_q} <= '0;
    end else begin
      waiting_q <= write_i.valid || (waiting_q && !done_o);
      checked_q <= waiting_q && !done_o;
    end
  end

  always_ff @(posedge clk_i) begin
    if (!waiting_q) begin
      {row_q, word_q} <= {write_i.row, write_i.word};
      {strobe_q, data_q} <= {write_i.strobe, write_i.data};
    end
  end

  // ---- What is wrong with the write itself

  logic is_command, is_scalar, is_mapped, is_plain, is_keyed, is_known, too_long;
  key_command_t key_command;
  error_e flaw_q;

  assign is_command = row_q == RowCommand;
  assign is_scalar = row_q[2:1] == RowScalars[2:1];
  assign is_mapped = is_command ? word_q == '0 : UsedWords[word_q];
  assign key_command = data_q[$bits(key_command_t)-1:0];
  assign is_plain = strobe_q[0] && data_q[7:4] == '0 && Commands[data_q[3:0]];
  assign is_keyed = &strobe_q && data_q[7:4] == 4'd1 && KeyCommands[data_q[3:0]] &&
      KeySlots[key_command.slot] && KeySlots[key_command.ephemeral];
  assign is_known = is_plain || is_keyed;

  always_comb begin
    too_long = 1'b0;
    for (int i = TopScalarBits / 8; i < 4; i++) too_long |= strobe_q[i] && |data_q[8*i+:8];
  end

  always_ff @(posedge clk_i) begin
    if (full_i) flaw_q <= ErrorQueueFull;
    else if (!is_mapped) flaw_q <= ErrorAddress;
    else if (is_command && !is_known) flaw_q <= ErrorCommand;
    else if (is_scalar && word_q == 5'(Words - 1) && too_long) flaw_q <= ErrorRange;
    else flaw_q <= ErrorNone;
  end

  // ---- Carrying it out

  logic accept, store, keep_command;

  assign done_o = checked_q && !stall_i;
  assign refusal_o = done_o ? flaw_q : ErrorNone;
  assign accept = done_o && flaw_q == ErrorNone && !locked_i;
  assign store = accept && !is_command;
  assign keep_command = Keys > 0 && is_command && data_q[4];
  assign write_o = '{
          submit: accept && is_command,
          operand_strobe: store && !is_scalar ? strobe_q : '0,
          scalar_strobe: (store && is_scalar) || (accept && keep_command) ? strobe_q : '0,
          row: keep_command ? RowScalars + 1'b1 : row_q,
          word: word_q[WordBits-1:0],
          data: data_q
      };

  logic unused_fields;
  assign unused_fields = ^key_command;

`ifdef KLN_CONTRACTS
  always_ff @(posedge clk_i) if (!rst_i && write_i.valid) OneWriteAtATime : assert (!waiting_q);
`endif
endmodule
