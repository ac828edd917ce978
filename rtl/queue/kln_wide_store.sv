// Operands and results for an engine that moves a whole field element in a cycle. Each 32-bit
// word of a row has a memory of its own.
module kln_wide_store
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
  // ---- Operands, in LUT RAM: a block RAM's output would come too late for the register below.

  logic [32*Words-1:0] operand;

  for (genvar w = 0; w < Words; w++) begin : gen_operand
    kln_lut_ram #(
        .Depth(2 ** (SlotBits + 3))
    ) u_ram (
        .clk_i,
        .write_strobe_i (write_i.wipe || write_i.word == w ? write_i.strobe : '0),
        .write_address_i({write_i.slot, write_i.row}),
        .write_data_i   (write_i.data),
        .read_address_i ({fetch_i.tag, fetch_i.index}),
        .read_data_o    (operand[32*w+:32])
    );
  end

  always_ff @(posedge clk_i) begin
    operand_o <= fetch_i.valid ? {|(operand >> M), operand[M-1:0]} : '0;
  end

  // ---- Results. element_q is zero unless an element has just come, so a wipe writes it as well.

  logic [32*Words-1:0] element_q;
  logic [SlotBits:0] address_q;
  logic writing_q;

  assign record_ready_o = 1'b1;
  assign wipe_ready_o   = !element_i.valid;

  always_ff @(posedge clk_i) begin
    element_q <= element_i.valid ? (32 * Words)'(element_i.value) : '0;
    address_q <= element_i.valid ? {element_i.tag, element_i.index} : {wipe_i.slot, wipe_i.row[0]};
    writing_q <= element_i.valid || wipe_i.valid;
  end

  // The output of each word's memory, and last that of the records.
  logic [Words:0][31:0] stored;

  for (genvar w = 0; w < Words; w++) begin : gen_result
    kln_ram #(
        .Depth(2 ** (SlotBits + 1))
    ) u_ram (
        .clk_i,
        .write_strobe_i ({4{writing_q}}),
        .write_address_i(address_q),
        .write_data_i   (element_q[32*w+:32]),
        .read_address_i ({read_i.slot, read_i.row[0]}),
        .read_data_o    (stored[w])
    );
  end

  kln_ram #(
      .Depth(2 ** (SlotBits + 2))
  ) u_records (
      .clk_i,
      .write_strobe_i ({4{record_i.valid}}),
      .write_address_i({record_i.slot, record_i.index}),
      .write_data_i   (record_i.cycles),
      .read_address_i ({read_i.slot, read_i.word[1:0]}),
      .read_data_o    (stored[Words])
  );

  // ---- Reading. A block RAM's output is slow, so each meets a register before they are joined.

  logic [Words:0] choice_q;  // one-hot, or none
  logic [Words:0][31:0] chosen_q;
  int wanted;

  assign wanted = read_i.row[1:0] == RowRecord ? Words : int'(read_i.word);

  always_ff @(posedge clk_i) begin
    choice_q <= !flush_i && read_i.valid ? (Words + 1)'(1) << wanted : '0;
    for (int w = 0; w <= Words; w++) chosen_q[w] <= choice_q[w] ? stored[w] : '0;
  end

  always_comb begin
    read_data_o = '0;
    for (int w = 0; w <= Words; w++) read_data_o |= chosen_q[w];
  end

  logic unused_members;
  assign unused_members = ^{wipe_i.row[2:1], wipe_i.word, read_i.row[2]};
endmodule
