// Sorts a scalar's terms into rows by b, and plays them back a row at a time.
//
// The first open_i of a request collects the scalar and selects row 0. Each later one selects the
// next row, in a circle. A row without terms plays as one empty term.
module kln_row_store
  import kln_converter_pkg::*;
(
    input  logic clk_i,
    input  logic flush_i,
    input  logic finish_i,  // the request is over: erase its terms
    output logic wiping_o,

    input  logic open_i,
    output logic more_rows_o,

    input  logic  in_valid_i,
    output logic  in_ready_o,
    input  term_t in_term_i,

    output logic  out_valid_o,
    input  logic  out_ready_i,
    output term_t out_term_o
);
  localparam int RowCount = MaxB + 1;
  localparam int SlotBits = $clog2(MaxTerms + 1);
  typedef logic [SlotBits-1:0] slot_t;

  typedef enum logic [1:0] {
    Wiping,
    Collecting,
    Playing
  } state_e;

  state_e state_q;
  logic opened_q;
  logic [BBits-1:0] row_q;
  slot_t slot_q, count[RowCount];
  logic [ABits:0] entry[RowCount];
  logic [1:0] settled_q;  // the memory and the output register have followed the address

  assign wiping_o = state_q == Wiping;
  assign in_ready_o = state_q == Collecting && opened_q;
  assign out_valid_o = settled_q[1];
  assign more_rows_o = row_q != BBits'(MaxB);

  for (genvar row = 0; row < RowCount; row++) begin : gen_row
    slot_t count_q;
    logic  append;

    assign append = in_valid_i && in_ready_o && !in_term_i.empty && in_term_i.b == row;
    assign count[row] = count_q;

    always_ff @(posedge clk_i) count_q <= wiping_o ? '0 : count_q + slot_t'(append);

    kln_two_clock_ram #(
        .Depth(2 ** SlotBits),
        .Bits (ABits + 1)
    ) u_ram (
        .write_clk_i    (clk_i),
        .write_i        (append || wiping_o),
        .write_address_i(wiping_o ? slot_q : count_q),
        .write_data_i   (wiping_o ? '0 : {in_term_i.negative, in_term_i.a}),
        .read_clk_i     (clk_i),
        .read_i         (1'b1),
        .read_address_i (slot_q),
        .read_data_o    (entry[row])
    );
  end

  localparam int RowBits = RowCount > 1 ? $clog2(RowCount) : 1;
  logic [RowBits-1:0] row;
  assign row = RowBits'(row_q);

  always_ff @(posedge clk_i) begin
    out_term_o <= '{
        last: slot_q + 1'b1 >= count[row],
        empty: count[row] == 0,
        negative: entry[row][ABits],
        b: count[row] == 0 ? '0 : row_q,
        a: entry[row][ABits-1:0]
    };
  end

  always_ff @(posedge clk_i) begin
    if (flush_i || finish_i && opened_q) begin
      state_q <= Wiping;
      {opened_q, row_q, slot_q, settled_q} <= '0;
    end else begin
      if (wiping_o && &slot_q) state_q <= Collecting;
      if (in_valid_i && in_ready_o && in_term_i.last) state_q <= Playing;
      if (open_i) opened_q <= 1'b1;

      if (open_i && opened_q) begin
        row_q <= more_rows_o ? row_q + 1'b1 : '0;
        {slot_q, settled_q} <= '0;
      end else if (wiping_o || out_valid_o && out_ready_i) begin
        slot_q <= slot_q + 1'b1;
        settled_q <= '0;
      end else begin
        settled_q <= state_q == Playing ? {settled_q[0], 1'b1} : '0;
      end
    end
  end
endmodule
