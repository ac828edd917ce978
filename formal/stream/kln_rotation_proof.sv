// Several engines act as one queue. Each request carries its number, and the results show those
// numbers in order. No engine gets an order that it cannot take, though all that it says is old.
module kln_rotation_proof
  import kln_stream_code_pkg::Cores;
  import kln_stream_pkg::*;
(
    input logic clk_i,
    input logic rst_i,
    input logic cancel_i,
    input logic commit_i,
    input logic pop_i,
    input logic [Cores-1:0][2:0] pace_i
);
  logic started_q = 1'b0;
  logic flush, committed_q, popped_q, commit, pop, has_outcome;
  logic [2:0] commits_q, pops_q;
  logic [ReadLatency-1:0] asked_q;
  logic [ReadLatency-1:0][2:0] owed_q;
  to_engines_t order;
  from_engines_t answer;

  assign flush = rst_i || !started_q || cancel_i;
  assign commit = commit_i && answer.room && !committed_q;
  assign has_outcome = answer.outcome.valid && !popped_q;
  assign pop = pop_i && has_outcome;
  assign order = '{
          cancel: cancel_i,
          write: '{valid: commit, field: FieldPx, index: '0, word: 32'(commits_q)},
          commit: '{valid: commit, default: '0},
          read: '0,
          pop: pop
      };

  kln_stream_engines dut (
      .clk_i,
      .rst_i     (rst_i || !started_q),
      .conv_clk_i(clk_i),
      .front_i   (order),
      .front_o   (answer)
  );

  for (genvar i = 0; i < Cores; i++) begin : gen_pace
    assign dut.gen_engine[i].u_engine.pace = pace_i[i];
  end

  always_ff @(posedge clk_i) begin
    started_q <= 1'b1;
    {committed_q, popped_q} <= {commit, pop};
    commits_q <= flush ? '0 : commits_q + 3'(commit);
    pops_q <= flush ? '0 : pops_q + 3'(pop);
    asked_q <= flush ? '0 : {asked_q[ReadLatency-2:0], has_outcome};
    owed_q <= {owed_q[ReadLatency-2:0], pops_q};

    if (started_q) begin
      if (has_outcome || answer.idle) assert ((commits_q == pops_q) == answer.idle);
      if (asked_q[ReadLatency-1]) assert (answer.word == 32'(owed_q[ReadLatency-1]));
      cover (asked_q[ReadLatency-1] && answer.word == Cores);
    end
  end
endmodule
