// Operands and results for an engine that can wait: two narrow memories, and one shift register
// that gathers an operand, or hands out a result, a word in a cycle.
module kln_serial_store
  import kln_bus_pkg::*;
  import kln_config_pkg::M;
  import kln_config_pkg::Words;
(
    input logic clk_i,
    input logic flush_i,

    // Operands from the host. With write_wipe_i the data is zero, and a store may clear more of
    // the same row.
    input logic        [ 3:0] write_strobe_i,
    input logic               write_wipe_i,
    input slot_t              write_slot_i,
    input logic        [ 2:0] write_row_i,
    input word_index_t        write_word_i,
    input logic        [31:0] write_data_i,

    // The engine.
    input  slot_t         run_slot_i,
    input  logic          operand_read_i,
    input  logic  [  2:0] operand_index_i,
    output logic  [M-1:0] operand_o,
    output logic          operand_wide_o,
    input  logic          result_write_i,
    input  logic          result_index_i,
    input  logic  [M-1:0] result_i,

    // Cycle counts, which are taken whenever record_ready_o is high.
    input  logic         record_write_i,
    output logic         record_ready_o,
    input  slot_t        record_slot_i,
    input  logic  [ 1:0] record_index_i,
    input  logic  [31:0] record_i,

    // Wiping a result, which gives way to every other write.
    input  logic        wipe_i,
    output logic        wipe_ready_o,
    input  slot_t       wipe_slot_i,
    input  logic        wipe_row_i,
    input  word_index_t wipe_word_i,

    // Results to the host, two cycles after read_i. The data is zero in every other cycle.
    input  logic               read_i,
    input  slot_t              read_slot_i,
    input  logic        [ 1:0] read_row_i,
    input  word_index_t        read_word_i,
    output logic        [31:0] read_data_o
);
  logic [32*Words-1:0] shift_q;
  logic [31:0] operand_word, result_word;
  logic [2:0] row_q;
  word_index_t word_q;
  logic fetching_q, arriving_q, storing_q;
  logic last, idle;

  assign last = word_q == word_index_t'(Words - 1);
  assign idle = !fetching_q && !storing_q;

  always_ff @(posedge clk_i) begin
    word_q <= idle ? '0 : word_q + 1'b1;
    if (idle) row_q <= operand_read_i ? operand_index_i : 3'(result_index_i);
    fetching_q <= !flush_i && (operand_read_i || (fetching_q && !last));
    storing_q  <= !flush_i && (result_write_i || (storing_q && !last));
    arriving_q <= fetching_q;
  end

  // Whatever the register held is gone in the cycle after its use.
  always_ff @(posedge clk_i) begin
    if (result_write_i) shift_q <= (32 * Words)'(result_i);
    else if (arriving_q || storing_q) shift_q <= (32 * Words)'({operand_word, shift_q} >> 32);
    else shift_q <= '0;
    operand_wide_o <= |(operand_word >> (M - 32 * (Words - 1)));
  end
  assign operand_o = shift_q[M-1:0];

  kln_ram #(
      .AddressBits(SlotBits + 3 + WordBits)
  ) u_operands (
      .clk_i,
      .write_strobe_i,
      .write_address_i({write_slot_i, write_row_i, write_word_i}),
      .write_data_i,
      .read_address_i ({run_slot_i, row_q, word_q}),
      .read_data_o    (operand_word)
  );

  logic [SlotBits+2+WordBits-1:0] address;
  logic [31:0] data;

  assign record_ready_o = !storing_q;
  assign wipe_ready_o   = !storing_q && !record_write_i;

  always_comb begin
    if (storing_q) {address, data} = {run_slot_i, 1'b0, row_q[0], word_q, shift_q[31:0]};
    else if (record_write_i)
      {address, data} = {record_slot_i, RowRecord, word_index_t'(record_index_i), record_i};
    else {address, data} = {wipe_slot_i, 1'b0, wipe_row_i, wipe_word_i, 32'b0};
  end

  kln_ram #(
      .AddressBits(SlotBits + 2 + WordBits)
  ) u_results (
      .clk_i,
      .write_strobe_i ({4{storing_q || record_write_i || wipe_i}}),
      .write_address_i(address),
      .write_data_i   (data),
      .read_address_i ({read_slot_i, read_row_i, read_word_i}),
      .read_data_o    (result_word)
  );

  logic read_q;

  always_ff @(posedge clk_i) begin
    read_q <= read_i && !flush_i;
    read_data_o <= read_q ? result_word : '0;
  end

  logic unused_wipe;
  assign unused_wipe = write_wipe_i;
endmodule
