// A load for the stream ports, for a host whose link is too slow to measure the core. It serves the
// BENCH registers, and passes every other access on to the core.
//
// The checksum covers the coordinates and the trailer of each result, and not its cycle counts. So a
// host can compute it from the seed and the points alone.
module kln_bench
  import kln_bus_pkg::*;
  import kln_config_pkg::Words;
  import kln_format_pkg::*;
  import kln_packet_pkg::beat_t;
(
    input logic clk_i,
    input logic rst_i,
    input logic flush_i, // follows every reset and abort, and ends the run

    input  access_t access_i,
    output answer_t answer_o,
    output access_t core_access_o,
    input  answer_t core_answer_i,

    output beat_t requests_o,
    input  logic  requests_ready_i,
    input  beat_t results_i          // always taken
);
  // ---- The registers. An access of the wrong direction goes to the core, which refuses it.

  access_t access_q;
  logic seed, point, start, count, checksum, cycles, own;
  logic seed_q, point_q, start_q, count_q, checksum_q, cycles_q, own_q;
  logic [BenchCountBits-1:0] wanted_q, received_q;
  logic [31:0] sum_q, elapsed_q, shown_q;

  assign seed = access_q.write && access_q.address == AtBenchSeed;
  assign point = access_q.write && access_q.address == AtBenchPoints;
  assign start = access_q.write && access_q.address == AtBenchCount;
  assign count = !access_q.write && access_q.address == AtBenchCount;
  assign checksum = !access_q.write && access_q.address == AtBenchChecksum;
  assign cycles = !access_q.write && access_q.address == AtBenchCycles;
  assign own = seed || point || start || count || checksum || cycles;

  // The data may be part of a scalar, so it stays for one cycle only.
  always_ff @(posedge clk_i) begin
    access_q <= access_i;
    if (!(access_i.valid && access_i.write)) access_q.data <= '0;
    core_access_o <= access_q;
    core_access_o.valid <= access_q.valid && !own;
    {seed_q, point_q, start_q} <= access_q.valid ? {seed, point, start} : '0;
    {count_q, checksum_q, cycles_q} <= access_q.valid ? {count, checksum, cycles} : '0;
    own_q <= seed_q || point_q || start_q || count_q || checksum_q || cycles_q;
    shown_q <= (count_q ? 32'(received_q) : '0) | (checksum_q ? sum_q : '0) |
        (cycles_q ? elapsed_q : '0);
    if (rst_i) begin
      {access_q.valid, core_access_o.valid, own_q} <= '0;
      {seed_q, point_q, start_q, count_q, checksum_q, cycles_q} <= '0;
    end
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) begin
      answer_o <= '0;
    end else begin
      answer_o.valid <= own_q || core_answer_i.valid;
      if (own_q) {answer_o.error, answer_o.data} <= {1'b0, shown_q};
      else if (core_answer_i.valid) answer_o <= core_answer_i;
    end
  end

  // ---- A run. While one lasts, writes to its registers are ignored.

  localparam int PlaceBits = $clog2(ResultWords);

  logic running_q, begun_q, all_received_q, in_record_q;
  logic [PlaceBits-1:0] place_q;
  logic [31:0] written;
  logic begins;

  assign written = core_access_o.data;
  assign begins  = start_q && !running_q;

  kln_bench_source u_source (
      .clk_i,
      .flush_i,
      .seed_i   (seed_q && !running_q),
      .point_i  (point_q && !running_q),
      .written_i(written),
      .start_i  (begun_q),
      .wanted_i (wanted_q),
      .requests_o,
      .ready_i  (requests_ready_i)
  );

  always_ff @(posedge clk_i) begin
    if (begins) wanted_q <= written[BenchCountBits-1:0];
    begun_q <= !flush_i && begins;
    all_received_q <= !begins && !begun_q && received_q == wanted_q;
    running_q <= !flush_i && (begins || (running_q && !all_received_q));
  end

  always_ff @(posedge clk_i) begin
    if (flush_i || begun_q) begin
      {received_q, sum_q, elapsed_q, place_q, in_record_q} <= '0;
    end else if (running_q) begin
      elapsed_q <= elapsed_q + 1'b1;
      if (results_i.valid) begin
        place_q <= results_i.last ? '0 : place_q + 1'b1;
        if (place_q == PlaceBits'(2 * Words - 1)) in_record_q <= 1'b1;
        if (place_q == PlaceBits'(ResultWords - 2)) in_record_q <= 1'b0;
        if (!in_record_q) sum_q <= sum_q << 1 ^ (sum_q[31] ? BenchPolynomial : '0) ^ results_i.data;
        if (results_i.last) received_q <= received_q + 1'b1;
      end
    end
  end
endmodule
