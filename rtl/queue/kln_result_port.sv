// Checks each read of the host. A read that may not be answered never reaches the store, and so
// gives zero: elements are readable only if the result has them, and records once it is done.
module kln_result_port
  import kln_engine_pkg::*;
  import kln_layout_pkg::*;
  import kln_queue_pkg::*;
(
    input logic clk_i,
    input logic rst_i,

    input  host_read_t read_i,
    output logic       done_o,     // in the cycle of the store's answer
    output logic       unmapped_o,

    // The oldest request.
    input logic  finished_i,
    input kind_e kind_i,

    output logic              read_o,
    output logic        [1:0] row_o,
    output word_index_t       word_o
);
  localparam logic [31:0] RecordWords = 32'h7;

  logic [2:0] stage_q;  // bit i is set i + 1 cycles after a read
  logic [4:0] word_q;
  logic is_element, is_record;

  always_ff @(posedge clk_i) begin
    if (rst_i) begin
      {stage_q, unmapped_o} <= '0;
    end else begin
      stage_q <= {stage_q[1:0], read_i.valid};
      unmapped_o <= stage_q[0] && !is_element && !is_record;
    end
  end

  always_ff @(posedge clk_i) {row_o, word_q} <= {read_i.row, read_i.word};

  assign is_element = !row_o[1] && UsedWords[word_q];
  assign is_record = row_o == RowRecord && RecordWords[word_q];
  assign read_o = stage_q[0] && ((is_element && has_elements(kind_i)) || (is_record && finished_i));
  assign word_o = word_q[WordBits-1:0];
  assign done_o = stage_q[2];
endmodule
