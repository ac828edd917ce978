// Turns frames of bytes into register accesses. docs/serial.md has the protocol.
//
// A frame is a header, data words and a CRC, each a group of five 7-bit symbols. It is buffered
// whole, and takes effect only if its CRC holds. Bytes must be 80 cycles apart or more, so that
// the buffer is wiped before the next frame can begin.
module kln_bridge (
    input logic clk_i,
    input logic rst_i,

    input  logic       rx_valid_i,
    input  logic [7:0] rx_data_i,
    output logic       tx_valid_o,  // a pulse, in the cycle after tx_ready_i
    input  logic       tx_ready_i,
    output logic [7:0] tx_data_o,

    output logic        read_o,        // a pulse
    output logic        write_o,       // a pulse
    output logic [ 9:0] address_o,     // of a word
    output logic [31:0] write_data_o,
    input  logic        done_i,
    input  logic [31:0] read_data_i,

    output logic active_o
);
  localparam logic [31:0] CrcPolynomial = 32'h04c11db7;

  typedef enum logic [3:0] {
    Hunt,  // for the byte that opens a frame
    Receive,
    Judge,  // the CRC
    Echo,  // the header, from the buffer
    Replay,  // a data word from the buffer
    Write,
    Read,
    Send,  // the word that was read
    SendCrc,
    Wipe
  } state_e;

  function automatic logic [31:0] crc_step(logic [31:0] crc, logic [6:0] symbol);
    for (int i = 6; i >= 0; i--) crc = (crc << 1) ^ (crc[31] ^ symbol[i] ? CrcPolynomial : '0);
    return crc;
  endfunction

  state_e state_q;

  // ---- Symbols. Each is chosen in one cycle, and in the next, a step, enters group and CRC.

  logic [34:0] group_q;
  logic [31:0] crc_q;
  logic [6:0] symbol_q, buffered, index_q;
  logic [4:0] position_q;  // of the next symbol in its group, one-hot
  logic step_q, whole_q;  // whole_q follows the last step of a group
  logic settled_q;  // the buffer's output has caught up with index_q
  logic in_header_q, crc_holds_q;
  logic opens, replying, chooses, rewind;

  assign opens = rx_valid_i && rx_data_i[7] && state_q inside {Hunt, Receive};
  assign replying = state_q inside {Echo, Send, SendCrc};
  assign chooses = opens || (state_q == Receive && rx_valid_i) ||
      (settled_q && (state_q == Replay || tx_ready_i));
  assign rewind = rst_i || opens || state_q == Judge || (state_q == SendCrc && whole_q);

  always_ff @(posedge clk_i) begin
    case (state_q)
      Hunt, Receive: symbol_q <= rx_data_i[6:0];
      Echo, Replay: symbol_q <= buffered;
      Send: symbol_q <= group_q[34:28];
      SendCrc: symbol_q <= crc_q[31:25];  // which makes the step a plain shift
      default: symbol_q <= '0;
    endcase
    step_q <= chooses;
    whole_q <= step_q && position_q[4];
    settled_q <= (replying || state_q == Replay) && !(chooses || step_q || whole_q);
    if (rst_i) {symbol_q, step_q, whole_q, settled_q} <= '0;

    if (step_q || state_q == Wipe) index_q <= index_q + 1'b1;
    if (step_q) position_q <= {position_q[3:0], position_q[4]};
    if (step_q && state_q != Replay) crc_q <= crc_step(crc_q, symbol_q);
    if (whole_q) in_header_q <= 1'b0;
    if (rewind) {index_q, position_q, crc_q, in_header_q} <= {7'd0, 5'd1, ~32'b0, 1'b1};
    crc_holds_q <= crc_q == '0;

    if (state_q == Wipe) group_q <= '0;
    else if (state_q == Read) group_q <= 35'(read_data_i);
    else if (step_q) group_q <= {group_q[27:0], symbol_q};
  end

  (* ram_style = "block", no_rw_check *) logic [6:0] buffer[128];

  always_ff @(posedge clk_i) begin
    if (state_q == Wipe || (state_q == Receive && step_q)) buffer[index_q] <= symbol_q;
    buffered <= buffer[index_q];
  end

  assign tx_valid_o = step_q && replying;
  assign tx_data_o = {in_header_q && position_q[0], symbol_q};
  assign write_data_o = group_q[31:0];
  assign active_o = state_q != Hunt;

  // ---- Frames

  typedef struct packed {
    logic [7:0] sequence_number;
    logic [6:0] reserved;
    logic write;
    logic [3:0] further_words;
    logic [9:0] address;
    logic [1:0] byte_in_word;
  } header_t;

  header_t header;
  logic [3:0] further_words_q;
  logic [7:0] sequence_q;  // of the last good frame
  logic have_sequence_q, data_follows_q, last_word, word_done, repeated;

  assign header = group_q[31:0];
  assign last_word = further_words_q == '0;
  assign word_done = state_q == Write ? done_i : whole_q && state_q inside {Receive, Send};
  assign repeated = have_sequence_q && header.sequence_number == sequence_q;

  always_ff @(posedge clk_i) begin
    if (whole_q && in_header_q) begin
      further_words_q <= header.further_words;
      address_o <= header.address;
      data_follows_q <= header.write;
    end else if (word_done) begin
      further_words_q <= further_words_q - 1'b1;
      address_o <= address_o + 1'b1;
      if (last_word) data_follows_q <= 1'b0;
    end

    if (state_q == Echo && whole_q) {have_sequence_q, sequence_q} <= {1'b1, header.sequence_number};
    if (rst_i) have_sequence_q <= 1'b0;
  end

  state_e state_d;

  always_comb begin
    state_d = state_q;
    case (state_q)
      Hunt: if (opens) state_d = Receive;
      Receive: if (whole_q && !in_header_q && !data_follows_q) state_d = Judge;
      Judge: state_d = crc_holds_q ? Echo : Wipe;
      // A write that comes again, because its reply was lost, gets the reply and nothing else.
      Echo: if (whole_q) state_d = !header.write ? Read : repeated ? SendCrc : Replay;
      Replay: if (whole_q) state_d = Write;
      Write: if (done_i) state_d = last_word ? SendCrc : Replay;
      Read: if (done_i) state_d = Send;
      Send: if (whole_q) state_d = last_word ? SendCrc : Read;
      SendCrc: if (whole_q) state_d = Wipe;
      default: if (&index_q) state_d = Hunt;
    endcase
  end

  always_ff @(posedge clk_i) begin
    state_q <= rst_i ? Wipe : state_d;
    read_o  <= !rst_i && whole_q && state_d == Read;
    write_o <= !rst_i && whole_q && state_d == Write;
  end

  logic unused_header;
  assign unused_header = ^{header.reserved, header.byte_in_word};
endmodule
