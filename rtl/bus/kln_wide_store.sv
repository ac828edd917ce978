// Operands and results for an engine that moves a whole field element in a cycle. Each 32-bit
// word of a row has a memory of its own.
module kln_wide_store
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
  logic [32*Words-1:0] operand;

  for (genvar w = 0; w < Words; w++) begin : g_operand
    // Distributed RAM: a block RAM's output would come too late for the register below.
    logic [31:0] rows[2**(SlotBits+3)];

    always_ff @(posedge clk_i) begin
      for (int i = 0; i < 4; i++) begin
        if (write_strobe_i[i] && (write_wipe_i || write_word_i == w)) begin
          rows[{write_slot_i, write_row_i}][8*i+:8] <= write_data_i[8*i+:8];
        end
      end
    end
    assign operand[32*w+:32] = rows[{run_slot_i, operand_index_i}];
  end

  always_ff @(posedge clk_i) begin
    operand_o <= operand_read_i ? operand[M-1:0] : '0;
    operand_wide_o <= operand_read_i && |(operand >> M);
  end

  // A wipe is a write of this register while it is empty.
  logic [32*Words-1:0] result_q;
  logic [SlotBits:0] result_row_q;
  logic result_write_q;

  assign record_ready_o = 1'b1;
  assign wipe_ready_o   = !result_write_i;

  always_ff @(posedge clk_i) begin
    result_q <= result_write_i ? (32 * Words)'(result_i) : '0;
    result_row_q <= result_write_i ? {run_slot_i, result_index_i} : {wipe_slot_i, wipe_row_i};
    result_write_q <= result_write_i || wipe_i;
  end

  // The last lane holds the records.
  logic [Words:0][31:0] stored, chosen_q;
  logic [Words:0] choice_q;

  for (genvar w = 0; w < Words; w++) begin : g_result
    kln_ram #(
        .AddressBits(SlotBits + 1)
    ) u_ram (
        .clk_i,
        .write_strobe_i ({4{result_write_q}}),
        .write_address_i(result_row_q),
        .write_data_i   (result_q[32*w+:32]),
        .read_address_i ({read_slot_i, read_row_i[0]}),
        .read_data_o    (stored[w])
    );
  end

  kln_ram #(
      .AddressBits(SlotBits + 2)
  ) u_records (
      .clk_i,
      .write_strobe_i ({4{record_write_i}}),
      .write_address_i({record_slot_i, record_index_i}),
      .write_data_i   (record_i),
      .read_address_i ({read_slot_i, read_word_i[1:0]}),
      .read_data_o    (stored[Words])
  );

  always_ff @(posedge clk_i) begin
    choice_q <= '0;
    if (read_i && !flush_i)
      choice_q <= (Words + 1)'(1) << (read_row_i == RowRecord ? Words : int'(read_word_i));
    for (int w = 0; w <= Words; w++) chosen_q[w] <= choice_q[w] ? stored[w] : '0;
  end

  always_comb begin
    read_data_o = '0;
    for (int w = 0; w <= Words; w++) read_data_o |= chosen_q[w];
  end

  logic unused_wipe_word;
  assign unused_wipe_word = ^wipe_word_i;
endmodule
