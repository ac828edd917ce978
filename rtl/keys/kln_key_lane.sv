// The key unit's own requests to the engine. They go through a lane like that of the queue, which
// no bus can reach, so they are stored, served and wiped in the same way.
module kln_key_lane
  import kln_engine_pkg::*;
  import kln_key_pkg::address_t;
  import kln_key_pkg::RowBits;
  import kln_layout_pkg::*;
  import kln_queue_pkg::*;
(
    input  logic clk_i,
    input  logic flush_i,
    input  logic abort_i,
    output logic busy_o,

    output to_engine_t   engine_o,
    input  from_engine_t engine_i,

    // An address is a row and a word. The rows of the two scalars follow the first eight.
    input  logic            put_i,
    input  address_t        put_address_i,
    input  logic     [31:0] word_i,
    output logic            stalled_o,
    input  logic            submit_i,
    input  logic     [ 3:0] command_i,

    output outcome_t        outcome_o,
    input  logic            read_i,
    input  address_t        read_address_i,
    output logic     [31:0] word_o,          // two cycles after a read, and zero in every other
    input  logic            collect_i
);
  lane_write_t write;
  outcome_t outcome;
  logic is_scalar, stall, busy, unused_full, unused_rom_empty;
  logic [PendingBits-1:0] unused_pending;

  assign is_scalar = put_address_i[RowBits+3];
  assign write = '{
          submit: submit_i,
          operand_strobe: {4{put_i && !is_scalar}},
          scalar_strobe: {4{put_i && is_scalar}},
          row: put_address_i[RowBits+:3],
          word: put_address_i[WordBits-1:0],
          data: {word_i[31:4], submit_i ? command_i : word_i[3:0]}
      };

  kln_lane u_lane (
      .clk_i,
      .flush_i,
      .abort_i,
      .now_i      ('0),
      .write_i    (write),
      .discard_i  (1'b0),
      .stall_o    (stall),
      .full_o     (unused_full),
      .oldest_o   (outcome),
      .read_i,
      .read_row_i ({1'b0, read_address_i[RowBits]}),
      .read_word_i(read_address_i[WordBits-1:0]),
      .read_data_o(word_o),
      .collect_i,
      .pending_o  (unused_pending),
      .busy_o     (busy),
      .rom_empty_o(unused_rom_empty),
      .engine_o,
      .engine_i
  );

  always_ff @(posedge clk_i) {busy_o, stalled_o, outcome_o} <= {busy || flush_i, stall, outcome};

  logic unused_bits;
  assign unused_bits = ^{put_address_i, read_address_i};
endmodule
