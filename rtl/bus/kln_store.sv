// The memories for operands and results, in the form that suits the engine.
module kln_store
  import kln_bus_pkg::*;
  import kln_config_pkg::M;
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
  if (WideOperands) begin : g_wide
    kln_wide_store u_store (.*);
  end else begin : g_serial
    kln_serial_store u_store (.*);
  end
endmodule
