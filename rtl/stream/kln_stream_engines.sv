// The engines of the `stream` profile, as one queue: kln_stream_pkg describes it. Requests go to
// the engines in rotation and results are taken in the same rotation, which keeps them in order.
//
// The engines fill the chip, so each signal meets a register here and another in the engine. What
// an engine says is therefore old, and is ignored until the last order to it has had its effect.
module kln_stream_engines
  import kln_stream_code_pkg::Cores;
  import kln_stream_pkg::*;
(
    input logic clk_i,
    input logic rst_i,
    input logic conv_clk_i,

    input  to_engines_t   front_i,
    output from_engines_t front_o
);
  // From an order in sent_q to the last cycle in which received_q does not show it.
  localparam int RoundTrip = ReadLatency - 2;

  typedef logic [Cores-1:0] engines_t;

  function automatic engines_t rotated(engines_t one_hot);
    return one_hot << 1 | one_hot >> Cores - 1;
  endfunction

  logic flush, reset_q;
  engines_t writing_q, reading_q, write_q, commit, pop;
  engines_t [RoundTrip-2:0] commits_q, pops_q;
  engines_t [RoundTrip-1:0] reads_q;
  logic [RoundTrip-2:0] flushes_q;
  to_engines_t sent_q;

  assign flush = rst_i || front_i.cancel;
  assign commit = front_i.commit.valid ? writing_q : '0;
  assign pop = front_i.pop ? reading_q : '0;

  // Only a finished point is ever read out.
  logic readable;
  assign readable = front_o.outcome == outcome_t'{valid: 1'b1, default: '0};

  always_ff @(posedge clk_i) begin
    if (flush) begin
      writing_q <= engines_t'(1);
      reading_q <= engines_t'(1);
    end else begin
      if (front_i.commit.valid) writing_q <= rotated(writing_q);
      if (front_i.pop) reading_q <= rotated(reading_q);
    end
    reset_q   <= rst_i;
    sent_q    <= front_i;
    write_q   <= front_i.write.valid ? writing_q : '0;
    flushes_q <= {flushes_q[RoundTrip-3:0], flush};
    commits_q <= {commits_q[RoundTrip-3:0], commit};
    pops_q    <= {pops_q[RoundTrip-3:0], pop};
    reads_q   <= {reads_q[RoundTrip-2:0], readable ? reading_q : engines_t'(0)};
  end

  from_engines_t received_q[Cores];

  for (genvar i = 0; i < Cores; i++) begin : gen_engine
    to_engines_t   order;
    from_engines_t answer;

    always_comb begin
      order = sent_q;
      order.cancel = flushes_q[0];
      order.write.valid = write_q[i];
      order.commit.valid = commits_q[0][i];
      order.pop = pops_q[0][i];
    end

    kln_stream_engine u_engine (
        .clk_i,
        .rst_i  (reset_q),
        .conv_clk_i,
        .front_i(order),
        .front_o(answer)
    );

    always_ff @(posedge clk_i) begin
      received_q[i] <= answer;
      if (!reads_q[RoundTrip-1][i]) received_q[i].word <= '0;
    end
  end

  // For each engine: an order of this kind is still on its way there or back.
  engines_t committing_q, popping_q;
  logic flushing_q;

  function automatic engines_t any_of(engines_t [RoundTrip-1:0] orders);
    engines_t any = '0;
    for (int age = 0; age < RoundTrip; age++) any |= orders[age];
    return any;
  endfunction

  always_ff @(posedge clk_i) begin
    committing_q <= any_of({commits_q, commit});
    popping_q    <= any_of({pops_q, pop});
    flushing_q   <= |{flushes_q, flush};
  end

  from_engines_t joined;
  logic clean_q;  // every engine has got over the last flush

  always_comb begin
    joined = '{idle: !front_i.commit.valid && committing_q == '0, default: '0};
    for (int i = 0; i < Cores; i++) begin
      joined.idle &= received_q[i].idle;
      joined.room |= received_q[i].room && writing_q[i] && !committing_q[i];
      if (reading_q[i] && !popping_q[i]) joined.outcome |= received_q[i].outcome;
      joined.word |= received_q[i].word;
      joined.rom_empty |= received_q[i].rom_empty;
    end
    joined.room &= clean_q;
    joined.outcome.valid &= !front_i.pop;
  end

  always_ff @(posedge clk_i) begin
    front_o <= joined;
    if (flush || flushing_q) begin
      {clean_q, front_o.idle, front_o.room, front_o.rom_empty, front_o.outcome.valid} <= '0;
    end else if (front_o.idle) begin
      clean_q <= 1'b1;
    end
  end
endmodule
