// The scalars of the queued requests. Their only way out is the stream to the engine.
module kln_scalar_store
  import kln_bus_pkg::*;
  import kln_config_pkg::Words;
(
    input logic clk_i,
    input logic flush_i,

    input logic        [ 3:0] write_strobe_i,
    input slot_t              write_slot_i,
    input logic               write_scalar_i,
    input word_index_t        write_word_i,
    input logic        [31:0] write_data_i,

    input  logic        request_valid_i,
    input  slot_t       request_slot_i,
    input  logic  [3:0] request_command_i,
    output logic        request_done_o,

    output logic        scalar_valid_o,
    input  logic        scalar_ready_i,
    output logic [31:0] scalar_word_o,
    output logic [ 1:0] scalar_mode_o
);
  localparam word_index_t TopWord = word_index_t'(Words - 1);

  logic [1:0] scalar_q;
  word_index_t word_q;
  logic [31:0] stored;
  logic fetched_q;  // `stored` is the word that the counters name
  logic load;

  kln_ram #(
      .AddressBits(SlotBits + 1 + WordBits)
  ) u_ram (
      .clk_i,
      .write_strobe_i,
      .write_address_i({write_slot_i, write_scalar_i, write_word_i}),
      .write_data_i,
      .read_address_i ({request_slot_i, scalar_q[0], word_q}),
      .read_data_o    (stored)
  );

  assign request_done_o = request_valid_i && scalar_q == ScalarCounts[request_command_i];

  // Waiting for an empty register keeps the engine's ready signal away from the counters.
  assign load = fetched_q && !scalar_valid_o;

  always_ff @(posedge clk_i) begin
    fetched_q <= request_valid_i && !request_done_o && !load;
    if (load) begin
      word_q <= word_q == '0 ? TopWord : word_q - 1'b1;
      if (word_q == '0) scalar_q <= scalar_q + 1'b1;
      scalar_valid_o <= 1'b1;
      scalar_mode_o  <= ScalarModes[request_command_i];
    end else if (scalar_ready_i) begin
      scalar_valid_o <= 1'b0;
    end
    if (!scalar_valid_o) scalar_word_o <= fetched_q ? stored : '0;
    if (request_done_o) scalar_q <= '0;

    if (flush_i) begin
      {fetched_q, scalar_valid_o, scalar_q} <= '0;
      word_q <= TopWord;
    end
  end
endmodule
