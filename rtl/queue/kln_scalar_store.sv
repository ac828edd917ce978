// The scalars of the queued requests. Their only way out is the stream to the engine.
module kln_scalar_store
  import kln_config_pkg::Words;
  import kln_engine_pkg::*;
  import kln_layout_pkg::*;
  import kln_queue_pkg::*;
(
    input logic clk_i,
    input logic flush_i,

    input slot_write_t write_i,  // the low bit of its row chooses between the two scalars

    input  request_t request_i,  // whose scalars are to go next
    output logic     streamed_o, // the last of their words has left the memory

    output scalar_t scalar_o,
    input  logic    ready_i
);
  localparam word_index_t TopWord = word_index_t'(Words - 1);

  logic [1:0] scalar_q;  // how many of the request's scalars have gone
  word_index_t word_q;
  logic [31:0] stored;
  logic fetched_q;  // `stored` is the word that the two counters name
  logic load;

  kln_ram #(
      .Depth(2 ** (SlotBits + 1 + WordBits))
  ) u_ram (
      .clk_i,
      .write_strobe_i (write_i.strobe),
      .write_address_i({write_i.slot, write_i.row[0], write_i.word}),
      .write_data_i   (write_i.data),
      .read_address_i ({request_i.tag, scalar_q[0], word_q}),
      .read_data_o    (stored)
  );

  logic offered_q;
  logic [1:0] mode_q;
  logic [31:0] data_q;

  assign scalar_o = '{valid: offered_q, mode: mode_q, word: data_q};
  assign streamed_o = request_i.valid && scalar_q == ScalarCounts[request_i.command];

  // The next word is loaded only once the last has been taken, a cycle later than it could be.
  // That keeps the engine's ready signal, which comes late, away from the counters.
  assign load = fetched_q && !offered_q;

  always_ff @(posedge clk_i) begin
    if (flush_i) begin
      {fetched_q, offered_q, scalar_q} <= '0;
      word_q <= TopWord;
    end else begin
      fetched_q <= request_i.valid && !streamed_o && !load;
      offered_q <= load || (offered_q && !ready_i);
      if (load) word_q <= word_q == '0 ? TopWord : word_q - 1'b1;
      if (streamed_o) scalar_q <= '0;
      else if (load && word_q == '0) scalar_q <= scalar_q + 1'b1;
    end
  end

  always_ff @(posedge clk_i) begin
    if (load) mode_q <= ScalarModes[request_i.command][scalar_q[0]];
    if (!offered_q) data_q <= fetched_q ? stored : '0;
  end

  logic unused_write;
  assign unused_write = ^{write_i.wipe, write_i.row[2:1]};

`ifdef KLN_CONTRACTS
  always_ff @(posedge clk_i) begin
    if (!flush_i && request_i.valid && write_i.strobe != '0)
      NoWriteToTheSlotBeingRead : assert (write_i.slot != request_i.tag);
  end
`endif
endmodule
