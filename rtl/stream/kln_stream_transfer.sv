// Moves field elements between the stores and the datapath, a word a cycle, through a shift
// register each way. The compiler keeps two fetches, or two stores, at least Words cycles apart.
module kln_stream_transfer
  import kln_config_pkg::*;
  import kln_stream_code_pkg::*;
  import kln_stream_pkg::*;
  import kln_turn_pkg::*;
(
    input logic clk_i,
    input logic flushing_i,

    // Only the transfer and its place are needed.
    /* verilator lint_off UNUSEDSIGNAL */
    input issued_t fetch_i,
    input issued_t store_i,
    /* verilator lint_on UNUSEDSIGNAL */

    output operand_address_t         operand_address_o,
    input  logic             [ 31:0] operand_word_i,
    output logic             [M-1:0] operand_o,          // Words + 2 cycles after fetch_i

    input  logic          [M-1:0] sum_i,    // a cycle after store_i
    output result_write_t         result_o
);
  localparam word_index_t LastWord = word_index_t'(Words - 1);

  logic [32*Words-1:0] arriving_q, leaving_q;

  always_ff @(posedge clk_i) begin
    if (fetch_i.operation.transfer == TransferFetch) begin
      operand_address_o <= '{
          place: fetch_i.owner.place,
          operand: fetch_i.operation.slot,
          index: '0
      };
    end else begin
      operand_address_o.index <= operand_address_o.index + 1'b1;
    end
    arriving_q <= (32 * Words)'({operand_word_i, arriving_q} >> 32);
  end

  assign operand_o = arriving_q[M-1:0];

  logic loads_q, storing_q, element_q;
  place_t place_q, stored_place_q;
  read_t where_q;

  always_ff @(posedge clk_i) begin
    loads_q <= store_i.operation.transfer == TransferStore && store_i.owner.present;
    {place_q, element_q} <= {store_i.owner.place, store_i.operation.slot[0]};
    if (loads_q) begin
      leaving_q <= (32 * Words)'(sum_i);
      {storing_q, stored_place_q} <= {1'b1, place_q};
      where_q <= '{element: element_q, index: '0};
    end else begin
      leaving_q <= leaving_q >> 32;
      where_q.index <= where_q.index + 1'b1;
      if (where_q.index == LastWord) storing_q <= 1'b0;
    end
    // It would end by itself, but a simulator that knows X would wait for ever after power-up.
    if (flushing_i) storing_q <= 1'b0;
  end

  assign result_o = '{
          valid: storing_q,
          place: stored_place_q,
          where: where_q,
          word: leaving_q[31:0]
      };
endmodule
