// Keeps each request's scalars, has them converted one after the other in regular mode, and keeps
// their terms. The converter gives the lowest term first, and Horner's rule wants it last.
module kln_stream_scalars
  import kln_config_pkg::Words;
  import kln_converter_pkg::term_t;
  import kln_stream_code_pkg::*;
  import kln_stream_pkg::*;
  import kln_turn_pkg::*;
(
    input logic clk_i,
    input logic rst_i,
    input logic conv_clk_i,

    input  logic flush_i,
    input  logic flushing_i,  // from the next cycle on
    output logic wiping_o,    // the converter is not yet clean

    input  write_t       write_i,      // its word is zero unless it is valid
    // Of the commit only the command is needed, and of the owner only the term's address.
    /* verilator lint_off UNUSEDSIGNAL */
    input  commit_t      commit_i,
    input  owner_t       asking_i,
    /* verilator lint_on UNUSEDSIGNAL */
    input  place_count_t committed_i,
    output place_count_t converted_o,

    output logic  storing_o,  // a term is written, so the wiper must try again
    input  wipe_t wipe_i,

    output step_t [1:0] steps_o  // that term of each scalar, a cycle after asking_i
);
  typedef enum logic [2:0] {
    Waiting,
    Choosing,
    Reading,
    Holding,
    Offering,
    Collecting
  } state_e;

  state_e state_q;
  logic [1:0] count, count_q, done_q;  // scalars of this request
  word_index_t index_q;
  logic [31:0] word, word_q;
  logic word_ready, term_valid, scalar_ends_q;
  term_t term;

  always_ff @(posedge clk_i) begin
    count_q <= count;
    word_q  <= word;
    if (flushing_i) begin
      state_q <= Waiting;
      converted_o <= FlushedCount;
      {done_q, index_q} <= '0;
    end else begin
      case (state_q)
        Waiting: if (converted_o != committed_i) state_q <= Choosing;
        Choosing: begin
          index_q <= word_index_t'(Words - 1);
          state_q <= done_q == count_q ? Waiting : Reading;
          if (done_q == count_q) {converted_o, done_q} <= {converted_o + 1'b1, 2'd0};
        end
        Reading: state_q <= Holding;
        Holding: state_q <= Offering;
        Offering:
        if (word_ready) begin
          index_q <= index_q - 1'b1;
          state_q <= index_q == '0 ? Collecting : Reading;
        end
        default: if (scalar_ends_q) {state_q, done_q} <= {Choosing, done_q + 1'b1};
      endcase
    end
  end

  kln_lut_ram #(
      .Depth  (Places),
      .Bits   (2),
      .Strobes(1)
  ) u_counts (
      .clk_i,
      .write_strobe_i (commit_i.valid),
      .write_address_i(place_t'(committed_i)),
      .write_data_i   (ScalarCounts[commit_i.command]),
      .read_address_i (place_t'(converted_o)),
      .read_data_o    (count)
  );

  localparam int WordRowBits = 1 + $bits(word_index_t);

  kln_ram #(
      .Depth  (Places << WordRowBits),
      .Strobes(1)
  ) u_words (
      .clk_i,
      .write_strobe_i(write_i.valid ? write_i.field >= FieldU : wipe_i.valid),
      .write_address_i(write_i.valid ? {place_t'(committed_i), write_i.field[0], write_i.index} :
          {wipe_i.place, WordRowBits'(wipe_i.row)}),
      .write_data_i(write_i.word),
      .read_address_i({place_t'(converted_o), done_q[0], index_q}),
      .read_data_o(word)
  );

  kln_converter u_converter (
      .clk_i,
      .rst_i,
      .conv_clk_i,
      .flush_i,
      .busy_o          (wiping_o),
      .scalar_valid_i  (state_q == Offering),
      .scalar_ready_o  (word_ready),
      .scalar_word_i   (word_q),
      .scalar_regular_i(1'b1),
      .term_valid_o    (term_valid),
      .term_ready_i    (1'b1),
      .term_o          (term)
  );

  // A rise in a fits GapBits, so only so many bits of a matter.
  logic [GapBits-1:0] last_a_q;
  term_index_t stored_q;
  step_t step_q;

  always_ff @(posedge clk_i) begin
    storing_o <= term_valid && !flushing_i;
    scalar_ends_q <= term_valid && term.last;
    step_q <= '0;
    if (term_valid) begin
      step_q <= '{
          adds: !term.empty,
          negative: term.negative,
          entry: term.b,
          gap: GapBits'(term.a) - last_a_q
      };
    end
    if (flushing_i || scalar_ends_q) begin
      {last_a_q, stored_q} <= '0;
    end else begin
      if (term_valid) last_a_q <= GapBits'(term.a);
      if (storing_o) stored_q <= stored_q + 1'b1;
    end
  end

  kln_ram #(
      .Depth  (Places << TermIndexBits),
      .Bits   (2 * $bits(step_t)),
      .Strobes(2)
  ) u_steps (
      .clk_i,
      .write_strobe_i(storing_o ? 2'b01 << done_q[0] : {2{wipe_i.valid}}),
      .write_address_i(storing_o ? {place_t'(converted_o), stored_q} :
          {wipe_i.place, term_index_t'(wipe_i.row)}),
      .write_data_i({2{step_q}}),
      .read_address_i({asking_i.place, asking_i.term}),
      .read_data_o(steps_o)
  );
endmodule
