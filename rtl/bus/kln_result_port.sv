// The read side of the result window. It decides whether the store may answer at all.
module kln_result_port
  import kln_bus_pkg::*;
(
    input logic clk_i,
    input logic rst_i,

    input  logic       request_i,
    input  logic [6:0] address_i,  // of a word
    output logic       ack_o,      // when the store's answer is there
    output logic       unmapped_o,

    input logic done_i,  // of the oldest request
    input logic good_i,

    output logic              read_o,
    output logic        [1:0] read_row_o,
    output word_index_t       read_word_o
);
  localparam logic [31:0] RecordWords = 32'h7;

  logic [2:0] stage_q;
  logic [4:0] word_q;
  logic is_coordinate, is_record;

  always_ff @(posedge clk_i) begin
    stage_q <= rst_i ? '0 : {stage_q[1:0], request_i};
    {read_row_o, word_q} <= address_i;
    unmapped_o <= !rst_i && stage_q[0] && !is_coordinate && !is_record;
  end

  assign is_coordinate = !read_row_o[1] && UsedWords[word_q];
  assign is_record = read_row_o == RowRecord && RecordWords[word_q];
  assign read_o = stage_q[0] && ((is_coordinate && good_i) || (is_record && done_i));
  assign read_word_o = word_q[WordBits-1:0];
  assign ack_o = stage_q[2];
endmodule
