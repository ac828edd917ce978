// Gathers the next round while this one runs: the converted requests, in order, until there are
// Turns of them or the command changes. A round starts as soon as it can, however few it holds.
module kln_stream_gatherer
  import kln_stream_code_pkg::*;
  import kln_stream_pkg::*;
  import kln_turn_pkg::*;
(
    input logic clk_i,
    input logic flushing_i,

    input commit_t      commit_i,
    // Only the place is needed.
    /* verilator lint_off UNUSEDSIGNAL */
    input place_count_t committed_i,
    /* verilator lint_on UNUSEDSIGNAL */
    input place_count_t converted_i,

    input  logic   running_i,  // from the cycle after start_o
    output logic   start_o,
    output round_t round_o
);
  typedef struct packed {
    logic [3:0] command;
    logic       refused;
  } request_t;

  place_count_t gathered_q;
  request_t request, request_q;

  kln_lut_ram #(
      .Depth  (Places),
      .Bits   ($bits(request_t)),
      .Strobes(1)
  ) u_requests (
      .clk_i,
      .write_strobe_i (commit_i.valid),
      .write_address_i(place_t'(committed_i)),
      .write_data_i   ({commit_i.command, commit_i.refused}),
      .read_address_i (place_t'(gathered_q)),
      .read_data_o    (request)
  );

  // Three cycles a request: look at it, decide, and take it.
  logic seen_q, takes_q, starts, fits;
  logic [Turns-1:0] with_one_more;

  assign starts = round_o.present[0] && !running_i && !start_o;
  assign fits = !round_o.present[0] ||
      (!round_o.present[Turns-1] && request_q.command == round_o.command);
  assign with_one_more = {round_o.present[Turns-2:0], 1'b1};

  always_ff @(posedge clk_i) begin
    request_q <= request;
    if (flushing_i) begin
      {seen_q, takes_q, start_o, round_o} <= '0;
      gathered_q <= FlushedCount;
    end else begin
      seen_q  <= gathered_q != converted_i && !seen_q && !takes_q;
      takes_q <= seen_q && fits && !starts;
      start_o <= starts;
      if (start_o) begin
        round_o <= '{first: place_t'(gathered_q), command: round_o.command, default: '0};
      end else if (takes_q) begin
        gathered_q <= gathered_q + 1'b1;
        round_o.command <= request_q.command;
        round_o.present <= with_one_more;
        if (!request_q.refused) round_o.active <= round_o.active | with_one_more ^ round_o.present;
      end
    end
  end
endmodule
