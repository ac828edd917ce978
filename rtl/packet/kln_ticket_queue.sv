// The ticket of each request that the engines hold, and the time of its commit, oldest first.
module kln_ticket_queue
  import kln_format_pkg::*;
  import kln_packet_pkg::*;
(
    input logic clk_i,
    input logic flush_i,

    input  logic           push_i,
    input  ticket_t        ticket_i,
    input  logic    [31:0] now_i,
    output logic           full_o,    // these two are right from the cycle after a push or a pop
    output logic           empty_o,

    // Straight from the memory: right from the second cycle after its push, or after a pop.
    output ticket_t        oldest_o,
    output logic    [31:0] submitted_at_o,
    input  logic           pop_i
);
  localparam int PlaceBits = Depth > 1 ? $clog2(Depth) : 1;
  localparam int CountBits = $clog2(Depth + 1);

  logic [PlaceBits-1:0] newest_q, oldest_q;
  logic [CountBits-1:0] count_q;

  always_ff @(posedge clk_i) begin
    if (flush_i) begin
      {newest_q, oldest_q, count_q, full_o} <= '0;
      empty_o <= 1'b1;
    end else begin
      if (push_i) newest_q <= newest_q + 1'b1;
      if (pop_i) oldest_q <= oldest_q + 1'b1;
      if (push_i != pop_i) begin
        count_q <= count_q + (push_i ? CountBits'(1) : '1);
        full_o  <= push_i && count_q == CountBits'(Depth - 1);
        empty_o <= pop_i && count_q == CountBits'(1);
      end
    end
  end

  kln_ram #(
      .Depth  (2 ** PlaceBits),
      .Bits   ($bits(ticket_t) + 32),
      .Strobes(1)
  ) u_ram (
      .clk_i,
      .write_strobe_i (push_i),
      .write_address_i(newest_q),
      .write_data_i   ({ticket_i, now_i}),
      .read_address_i (oldest_q),
      .read_data_o    ({oldest_o, submitted_at_o})
  );

`ifdef KLN_CONTRACTS
  always_ff @(posedge clk_i) begin
    if (!flush_i) begin
      if (push_i) PushOnlyWithRoom : assert (!full_o);
      if (pop_i) PopOnlyWhatIsThere : assert (!empty_o);
    end
  end
`endif
endmodule
