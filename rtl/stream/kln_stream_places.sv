// The ring of places: where operands wait for their round and results for the front end, and the
// wiper that clears each place in every store before it is used again.
module kln_stream_places
  import kln_stream_code_pkg::Places;
  import kln_stream_pkg::*;
  import kln_turn_pkg::*;
(
    input logic clk_i,
    input logic flushing_i,

    input  write_t       write_i,      // its word is zero unless it is valid
    input  logic         commit_i,
    output place_count_t committed_o,
    output logic         room_o,

    input  operand_address_t        operand_address_i,
    output logic             [31:0] operand_word_o,     // a cycle later

    input  result_write_t        result_i,
    input  outcome_t             ending_i,       // of the oldest request that runs
    output outcome_t             outcome_o,
    input  read_t                read_i,
    output logic          [31:0] result_word_o,  // a cycle later
    input  logic                 pop_i,

    input  logic  storing_term_i,
    output wipe_t wipe_o,
    output logic  empty_o
);
  place_count_t ended_q, popped_q, wiped_q;
  logic [RowBits-1:0] row_q;
  logic owed_q;  // the place at wiped_q has been popped

  // Each store has one write port, and the wiper has it when nobody else writes.
  logic wipes, place_is_wiped;
  assign wipes = owed_q && !write_i.valid && !result_i.valid && !storing_term_i;
  assign place_is_wiped = wipes && &row_q;
  assign wipe_o = '{valid: owed_q, place: place_t'(wiped_q), row: row_q};

  always_ff @(posedge clk_i) begin
    if (flushing_i) begin
      {committed_o, ended_q, popped_q} <= {3{FlushedCount}};
      {wiped_q, row_q, owed_q} <= '0;
    end else begin
      if (commit_i) committed_o <= committed_o + 1'b1;
      if (ending_i.valid) ended_q <= ended_q + 1'b1;
      if (pop_i) popped_q <= popped_q + 1'b1;
      if (wipes) row_q <= row_q + 1'b1;
      if (place_is_wiped) wiped_q <= wiped_q + 1'b1;
      owed_q <= wiped_q != popped_q && !place_is_wiped;
    end
  end

  assign room_o  = !flushing_i && (committed_o ^ wiped_q) != place_count_t'(Places);
  assign empty_o = !flushing_i && committed_o == wiped_q;

  logic writes_operand;
  assign writes_operand = write_i.valid && write_i.field < FieldU;

  kln_ram #(
      .Depth  (2 ** $bits(operand_address_t)),
      .Strobes(1)
  ) u_operands (
      .clk_i,
      .write_strobe_i(write_i.valid ? writes_operand : owed_q),
      .write_address_i(write_i.valid ? {place_t'(committed_o), write_i.field[1:0], write_i.index} :
          {wipe_o.place, OperandRowBits'(row_q)}),
      .write_data_i(write_i.word),
      .read_address_i(operand_address_i),
      .read_data_o(operand_word_o)
  );

  kln_ram #(
      .Depth  (Places << $bits(read_t)),
      .Strobes(1)
  ) u_results (
      .clk_i,
      .write_strobe_i(result_i.valid || owed_q),
      .write_address_i(result_i.valid ? {result_i.place, result_i.where} :
          {wipe_o.place, read_t'(row_q)}),
      .write_data_i(result_i.word),
      .read_address_i({place_t'(popped_q), read_i}),
      .read_data_o(result_word_o)
  );

  // An outcome is told on the bus, so it needs no wiping.
  kln_lut_ram #(
      .Depth  (Places),
      .Bits   ($bits(outcome_t) - 1),
      .Strobes(1)
  ) u_outcomes (
      .clk_i,
      .write_strobe_i (ending_i.valid),
      .write_address_i(place_t'(ended_q)),
      .write_data_i   ({ending_i.error, ending_i.infinity}),
      .read_address_i (place_t'(popped_q)),
      .read_data_o    ({outcome_o.error, outcome_o.infinity})
  );

  assign outcome_o.valid = !flushing_i && ended_q != popped_q;
endmodule
