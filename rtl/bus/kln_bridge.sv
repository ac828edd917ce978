// Turns frames of bytes into register accesses. docs/integrating/boards.md has the protocol.
//
// A byte carries a symbol of 7 bits, and its top bit marks the first byte of a frame. Five symbols
// are a group, which carries a 32-bit word. A frame is a header, any data words, and a CRC.
//
// A frame goes into a buffer as it arrives, and takes effect only if its CRC is right. The reply
// repeats the header, gives the words that were read, and ends with a CRC of its own:
//
//   Hunt -> Receive -> Judge -> Echo -+-> (Replay -> Write) for each word -+-> SendCrc -> Wipe
//                                     +-> (Read -> Send) for each word ----+
//
// A frame may hold part of a scalar, so the buffer is wiped after each. Bytes must be 80 cycles
// apart or more, so that this is over before the next frame can begin.
module kln_bridge
  import kln_bus_pkg::*;
(
    input logic clk_i,
    input logic rst_i,

    input  logic       rx_valid_i,
    input  logic [7:0] rx_data_i,
    output logic       tx_valid_o,  // a pulse, in the cycle after tx_ready_i
    input  logic       tx_ready_i,
    output logic [7:0] tx_data_o,

    output access_t access_o,
    input  answer_t answer_i,

    output logic active_o
);
  localparam logic [31:0] CrcPolynomial = 32'h04c11db7;

  typedef enum logic [3:0] {
    Hunt,     // wait for the first byte of a frame
    Receive,  // store symbols in the buffer
    Judge,    // look at the CRC
    Echo,     // send the header back, from the buffer
    Replay,   // take the next data word from the buffer
    Write,    // wait until it is written
    Read,     // wait for the next word to be read
    Send,     // send that word
    SendCrc,
    Wipe      // fill the buffer with zeros
  } state_e;

  function automatic logic [31:0] crc_step(logic [31:0] crc, logic [6:0] symbol);
    for (int i = 6; i >= 0; i--) crc = (crc << 1) ^ (crc[31] ^ symbol[i] ? CrcPolynomial : '0);
    return crc;
  endfunction

  state_e state_q, state_d;

  // ---- Symbols. Every state moves them the same way. In one cycle a symbol is chosen, from the
  // line, the buffer, the word to send or the CRC. In the next, called a step, it is shifted into
  // the group and the CRC, and is stored or sent.

  logic [34:0] group_q;
  logic [31:0] crc_q;
  logic [6:0] symbol_q, buffered;
  logic [6:0] index_q;  // in the buffer
  logic [4:0] position_q;  // of the next symbol in its group, one-hot
  logic step_q;
  logic whole_q;  // the cycle after the last step of a group
  logic settled_q;  // the buffer's output has caught up with index_q
  logic in_header_q, crc_holds_q;
  logic opens, replying, chooses, rewind;

  assign opens = rx_valid_i && rx_data_i[7] && state_q inside {Hunt, Receive};
  assign replying = state_q inside {Echo, Send, SendCrc};
  assign chooses = opens || (state_q == Receive && rx_valid_i) ||
      (settled_q && (state_q == Replay || tx_ready_i));
  assign rewind = rst_i || opens || state_q == Judge || (state_q == SendCrc && whole_q);

  always_ff @(posedge clk_i) begin
    if (rst_i) begin
      {symbol_q, step_q, whole_q, settled_q} <= '0;
    end else begin
      case (state_q)
        Hunt, Receive: symbol_q <= rx_data_i[6:0];
        Echo, Replay: symbol_q <= buffered;
        Send: symbol_q <= group_q[34:28];
        // Fed its own top bits, the CRC only shifts, which brings the next symbol to the top.
        SendCrc: symbol_q <= crc_q[31:25];
        default: symbol_q <= '0;
      endcase
      step_q <= chooses;
      whole_q <= step_q && position_q[4];
      settled_q <= (replying || state_q == Replay) && !(chooses || step_q || whole_q);
    end
  end

  always_ff @(posedge clk_i) begin
    if (rewind) begin
      index_q <= '0;
      position_q <= 5'd1;
      crc_q <= '1;
      in_header_q <= 1'b1;
    end else begin
      if (step_q || state_q == Wipe) index_q <= index_q + 1'b1;
      if (step_q) position_q <= {position_q[3:0], position_q[4]};
      if (step_q && state_q != Replay) crc_q <= crc_step(crc_q, symbol_q);
      if (whole_q) in_header_q <= 1'b0;
    end
  end

  always_ff @(posedge clk_i) begin
    crc_holds_q <= crc_q == '0;
    if (state_q == Wipe) group_q <= '0;
    else if (state_q == Read) group_q <= 35'(answer_i.data);
    else if (step_q) group_q <= {group_q[27:0], symbol_q};
  end

  kln_ram #(
      .Depth  (128),
      .Bits   (7),
      .Strobes(1)
  ) u_buffer (
      .clk_i,
      .write_strobe_i (state_q == Wipe || (state_q == Receive && step_q)),
      .write_address_i(index_q),
      .write_data_i   (symbol_q),
      .read_address_i (index_q),
      .read_data_o    (buffered)
  );

  assign tx_valid_o = step_q && replying;
  assign tx_data_o  = {in_header_q && position_q[0], symbol_q};
  assign active_o   = state_q != Hunt;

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
  logic [9:0] address_q;
  logic [3:0] further_words_q;
  logic [7:0] sequence_q;  // of the last good frame
  logic have_sequence_q, data_follows_q, accessing_q;
  logic last_word, word_done, echoed, repeated;

  assign header = group_q[31:0];
  assign last_word = further_words_q == '0;
  assign word_done = state_q == Write ? answer_i.valid : whole_q && state_q inside {Receive, Send};
  assign echoed = state_q == Echo && whole_q;
  assign repeated = have_sequence_q && header.sequence_number == sequence_q;

  // The header passes through the group twice, as it arrives and as it is echoed. Each time it
  // loads these counters.
  always_ff @(posedge clk_i) begin
    if (whole_q && in_header_q) begin
      further_words_q <= header.further_words;
      address_q <= header.address;
      data_follows_q <= header.write;
    end else if (word_done) begin
      further_words_q <= further_words_q - 1'b1;
      address_q <= address_q + 1'b1;
      if (last_word) data_follows_q <= 1'b0;
    end
    if (echoed) sequence_q <= header.sequence_number;
  end

  always_comb begin
    state_d = state_q;
    case (state_q)
      Hunt: if (opens) state_d = Receive;
      Receive: if (whole_q && !in_header_q && !data_follows_q) state_d = Judge;
      Judge: state_d = crc_holds_q ? Echo : Wipe;
      // A host sends a write again if the reply was lost. It is then answered, but not carried out.
      Echo: if (whole_q) state_d = !header.write ? Read : repeated ? SendCrc : Replay;
      Replay: if (whole_q) state_d = Write;
      Write: if (answer_i.valid) state_d = last_word ? SendCrc : Replay;
      Read: if (answer_i.valid) state_d = Send;
      Send: if (whole_q) state_d = last_word ? SendCrc : Read;
      SendCrc: if (whole_q) state_d = Wipe;
      default: if (&index_q) state_d = Hunt;
    endcase
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) begin
      state_q <= Wipe;
      {accessing_q, have_sequence_q} <= '0;
    end else begin
      state_q <= state_d;
      accessing_q <= whole_q && state_d inside {Read, Write};
      if (echoed) have_sequence_q <= 1'b1;
    end
  end

  assign access_o = '{
          valid: accessing_q,
          write: state_q == Write,
          address: address_q,
          strobe: '1,
          data: group_q[31:0]
      };

  // The host finds a refused access in STATUS.
  logic unused_members;
  assign unused_members = ^{header.reserved, header.byte_in_word, answer_i.error};

`ifdef KLN_CONTRACTS
  always_ff @(posedge clk_i) if (!rst_i && tx_valid_o) NoByteIsLost : assert (tx_ready_i);
`endif
endmodule
