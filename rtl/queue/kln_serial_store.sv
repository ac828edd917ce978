// Operands and results for an engine that can wait: two narrow memories, and one shift register
// that gathers an operand, or hands out an element, a word in a cycle.
module kln_serial_store
  import kln_config_pkg::M;
  import kln_config_pkg::Words;
  import kln_engine_pkg::*;
  import kln_layout_pkg::*;
  import kln_queue_pkg::*;
(
    input logic clk_i,
    input logic flush_i,

    input slot_write_t write_i,  // of an operand

    input  fetch_t   fetch_i,
    output operand_t operand_o,
    input  element_t element_i,

    input  record_t record_i,
    output logic    record_ready_o,

    // Wiping an element, which waits for every other write.
    input  place_t wipe_i,
    output logic   wipe_ready_o,

    // The data comes two cycles after the read, and is zero in every other cycle.
    input  place_t        read_i,
    output logic   [31:0] read_data_o
);
  // ---- The transfer under way

  slot_t slot_q;
  logic [2:0] row_q;
  word_index_t word_q;
  logic fetching_q, storing_q;
  logic arriving_q;  // a word of the operand is at the memory's output
  logic last, idle;

  assign last = word_q == word_index_t'(Words - 1);
  assign idle = !fetching_q && !storing_q;

  always_ff @(posedge clk_i) begin
    if (flush_i) begin
      {fetching_q, storing_q} <= '0;
    end else begin
      fetching_q <= fetch_i.valid || (fetching_q && !last);
      storing_q  <= element_i.valid || (storing_q && !last);
    end
  end

  always_ff @(posedge clk_i) begin
    if (idle) begin
      slot_q <= fetch_i.valid ? fetch_i.tag : element_i.tag;
      row_q  <= fetch_i.valid ? fetch_i.index : 3'(element_i.index);
    end
    word_q <= idle ? '0 : word_q + 1'b1;
    arriving_q <= fetching_q;
  end

  // ---- The shift register. It erases itself in the cycle after each use.

  logic [32*Words-1:0] shift_q;
  logic [31:0] operand_word;
  logic too_wide_q;

  always_ff @(posedge clk_i) begin
    if (element_i.valid) shift_q <= (32 * Words)'(element_i.value);
    else if (arriving_q || storing_q) shift_q <= (32 * Words)'({operand_word, shift_q} >> 32);
    else shift_q <= '0;
    too_wide_q <= |(operand_word >> (M - 32 * (Words - 1)));
  end
  assign operand_o = '{too_wide: too_wide_q, value: shift_q[M-1:0]};

  kln_ram #(
      .Depth(2 ** (SlotBits + 3 + WordBits))
  ) u_operands (
      .clk_i,
      .write_strobe_i (write_i.strobe),
      .write_address_i({write_i.slot, write_i.row, write_i.word}),
      .write_data_i   (write_i.data),
      .read_address_i ({slot_q, row_q, word_q}),
      .read_data_o    (operand_word)
  );

  // ---- Results. Elements, records and the wiper share one write port, in that order of priority.

  logic [SlotBits+2+WordBits-1:0] address;
  logic [31:0] data, result_word;
  logic reading_q;

  assign record_ready_o = !storing_q;
  assign wipe_ready_o   = !storing_q && !record_i.valid;

  always_comb begin
    if (storing_q) begin
      address = {slot_q, 1'b0, row_q[0], word_q};
      data = shift_q[31:0];
    end else if (record_i.valid) begin
      address = {record_i.slot, RowRecord, word_index_t'(record_i.index)};
      data = record_i.cycles;
    end else begin
      address = {wipe_i.slot, 1'b0, wipe_i.row[0], wipe_i.word};
      data = '0;
    end
  end

  kln_ram #(
      .Depth(2 ** (SlotBits + 2 + WordBits))
  ) u_results (
      .clk_i,
      .write_strobe_i ({4{storing_q || record_i.valid || wipe_i.valid}}),
      .write_address_i(address),
      .write_data_i   (data),
      .read_address_i ({read_i.slot, read_i.row[1:0], read_i.word}),
      .read_data_o    (result_word)
  );

  always_ff @(posedge clk_i) begin
    reading_q   <= !flush_i && read_i.valid;
    read_data_o <= reading_q ? result_word : '0;
  end

  logic unused_members;
  assign unused_members = ^{write_i.wipe, wipe_i.row[2:1], read_i.row[2]};

`ifdef KLN_CONTRACTS
  always_ff @(posedge clk_i) begin
    if (!flush_i && (fetch_i.valid || element_i.valid))
      OneTransferAtATime : assert (idle && !arriving_q && !(fetch_i.valid && element_i.valid));
  end
`endif
endmodule
