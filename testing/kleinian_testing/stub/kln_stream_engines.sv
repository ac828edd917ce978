// Stands in for the engines of the `stream` profile, so that its front end can be tested alone. Its
// "result" shows every input:
//
//   x = P.x ^ Q.x ^ u      y = P.y ^ Q.y ^ BLIND ^ v      (each cut to m bits)
//
// x = 0 is infinity and y = 0 a fault. It takes every liberty that the interface gives: its levels
// are wrong in the cycle after a commit or a pop, and it gives the words of a failed request.
module kln_stream_engines
  import kln_config_pkg::*;
  import kln_stream_pkg::*;
(
    input logic clk_i,
    input logic rst_i,
    input logic conv_clk_i,

    input  to_engines_t   front_i,
    output from_engines_t front_o
);
  localparam int Places = 256;
  localparam int Pause = 100;  // from a commit to its outcome
  localparam int WipeCycles = 80;

  typedef struct packed {
    logic [1:0][32*Words-1:0] sums;
    logic                     refused;
    int                       due;
  } place_t;

  place_t places_q[Places], open, oldest;
  logic [5:0][32*Words-1:0] fields, fields_q;
  logic [ReadLatency-1:0][31:0] words_q;
  logic [7:0] newest_q, oldest_q;
  int now_q, wiping_q, resting_q;
  logic room_q, idle_q;
  outcome_t outcome_q;

  always_comb begin
    fields = fields_q;
    if (front_i.write.valid) begin
      fields[front_i.write.field][32*front_i.write.index+:32] = front_i.write.word;
    end
    open = '{
        sums: fields[1:0] ^ fields[5:4],
        refused: front_i.commit.refused,
        due: now_q + Pause
    };
    if (front_i.commit.command == CommandRegular) open.sums[1] ^= fields[FieldQxOrBlind];
    else open.sums ^= fields[3:2];
    for (int i = 0; i < 2; i++) open.sums[i] = (32 * Words)'(M'(open.sums[i]));
  end

  assign oldest = places_q[oldest_q];
  assign front_o = '{
          idle: idle_q,
          room: room_q,
          rom_empty: 1'b0,
          outcome: outcome_q,
          word: words_q[ReadLatency-1]
      };

  always_ff @(posedge clk_i) begin
    words_q <= {
      words_q[ReadLatency-2:0], oldest.sums[front_i.read.element][32*front_i.read.index+:32]
    };
    if (rst_i || front_i.cancel) begin
      {fields_q, newest_q, oldest_q, now_q, resting_q, room_q, idle_q, outcome_q} <= '0;
      wiping_q <= WipeCycles;
    end else begin
      now_q <= now_q + 1;
      if (wiping_q != 0) wiping_q <= wiping_q - 1;
      if (resting_q != 0) resting_q <= resting_q - 1;
      fields_q <= front_i.commit.valid ? '0 : fields;
      if (front_i.commit.valid) begin
        places_q[newest_q] <= open;
        newest_q <= newest_q + 1'b1;
        if (newest_q[1:0] == 2) resting_q <= 9;
      end
      if (front_i.pop) oldest_q <= oldest_q + 1'b1;
      room_q <= wiping_q == 0 && resting_q == 0;
      idle_q <= wiping_q == 0 && newest_q == oldest_q;
      outcome_q <= '{
          valid: newest_q != oldest_q && now_q >= oldest.due,
          error: 3'(oldest.refused ? ErrorRange : oldest.sums[1] == '0 ? ErrorFault : ErrorNone),
          infinity: oldest.sums[0] == '0
      };
    end
  end

`ifdef KLN_CONTRACTS
  always_ff @(posedge clk_i) begin
    if (!rst_i && !front_i.cancel) begin
      if (front_i.write.valid || front_i.commit.valid) OnlyWithRoom : assert (room_q);
      if (front_i.pop) PopOnlyAnOutcome : assert (outcome_q.valid);
      if (front_i.commit.valid)
        KnownCommand : assert (kln_layout_pkg::Commands[front_i.commit.command]);
    end
  end
`endif

  logic unused;
  assign unused = conv_clk_i;
endmodule
