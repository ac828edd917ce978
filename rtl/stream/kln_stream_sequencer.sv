// Issues an operation in every cycle. A program is a list of bundles, and a bundle is a run of at
// least two operations, which is issued once for each turn. There is no branch and no stall: the
// command alone decides what is issued in each cycle of a round.
module kln_stream_sequencer
  import kln_stream_code_pkg::*;
  import kln_turn_pkg::*;
(
    input logic clk_i,

    input  logic flush_i,    // drop the round, and run the program that wipes every register
    output logic flushing_o, // from the next cycle until that has been issued

    input  logic   start_i,
    input  round_t round_i,
    output logic   running_o,

    output issued_t issued_o,
    output logic    rom_empty_o
);
  logic [BundleBits-1:0] bundle_address_q;
  bundle_t fetched_bundle, next_bundle_q, bundle_q;
  logic bundles_empty, operations_empty;

  kln_stream_bundle_rom u_bundles (
      .clk_i,
      .read_i   (1'b1),
      .address_i(bundle_address_q),
      .empty_o  (bundles_empty),
      .word_o   (fetched_bundle)
  );

  // The first bundle takes two cycles to arrive. Each later one arrives while the last is issued.
  logic [1:0] starting_q;
  logic issuing_q, turn_ends_q, loads_q, stops_q, turn_nearly_ends, bundle_nearly_ends;
  logic [AddressBits-1:0] address_q;
  logic [ LengthBits-1:0] left_q;  // operations of this turn, after the one at address_q
  place_t first_q, place_q;
  turn_t turn_q;
  logic [Turns-1:0] present_q, active_q;

  assign turn_nearly_ends   = issuing_q && left_q == LengthBits'(1);
  assign bundle_nearly_ends = turn_nearly_ends && &turn_q;

  always_ff @(posedge clk_i) begin
    next_bundle_q <= fetched_bundle;
    if (flush_i) begin
      {flushing_o, running_o, starting_q} <= {2'b11, 2'b01};
      {issuing_q, turn_ends_q, loads_q, stops_q} <= '0;
      bundle_address_q <= WipeEntry;
    end else begin
      starting_q  <= {starting_q[0], start_i && !flushing_o};
      turn_ends_q <= turn_nearly_ends;
      loads_q     <= starting_q[1] || (bundle_nearly_ends && !bundle_q.last);
      stops_q     <= bundle_nearly_ends && bundle_q.last;
      if (start_i && !flushing_o) begin
        running_o <= 1'b1;
        bundle_address_q <= Entries[round_i.command];
      end
      if (loads_q) begin
        issuing_q <= 1'b1;
        bundle_address_q <= bundle_address_q + 1'b1;
      end
      if (stops_q) {flushing_o, running_o, issuing_q} <= '0;
    end
  end

  // The masks rotate with the turn.
  always_ff @(posedge clk_i) begin
    if (flushing_o) begin
      {first_q, present_q, active_q} <= '0;
    end else if (start_i) begin
      {first_q, present_q, active_q} <= {round_i.first, round_i.present, round_i.active};
    end else if (turn_ends_q) begin
      present_q <= {present_q[0], present_q[Turns-1:1]};
      active_q  <= {active_q[0], active_q[Turns-1:1]};
    end
  end

  always_ff @(posedge clk_i) begin
    if (loads_q) begin
      bundle_q <= next_bundle_q;
      {address_q, left_q} <= {next_bundle_q.start, next_bundle_q.more};
      {turn_q, place_q} <= {turn_t'(0), first_q};
    end else if (turn_ends_q) begin
      {address_q, left_q} <= {bundle_q.start, bundle_q.more};
      {turn_q, place_q}   <= {turn_q + 1'b1, place_q + 1'b1};
    end else if (issuing_q) begin
      {address_q, left_q} <= {address_q + 1'b1, left_q - 1'b1};
    end
  end

  // Word 0 of the ROM multiplies zero by zero, which empties the pipeline between rounds.
  logic [AddressBits-1:0] fetch_address_q;
  owner_t fetching_q, fetched_q;
  operation_t operation;

  kln_stream_operation_rom u_operations (
      .clk_i,
      .read_i   (1'b1),
      .address_i(fetch_address_q),
      .empty_o  (operations_empty),
      .word_o   (operation)
  );

  always_ff @(posedge clk_i) begin
    fetch_address_q <= issuing_q ? address_q : '0;
    fetching_q <= '{
        turn: turn_q,
        place: place_q,
        present: present_q[0],
        active: active_q[0],
        ends: turn_ends_q && bundle_q.last,
        scalar: bundle_q.scalar,
        term: bundle_q.term
    };
    fetched_q <= fetching_q;
    issued_o <= '{owner: fetched_q, operation: operation};
  end

  // Only a word that is used counts: behind the last program the bundle ROM is read past its end.
  always_ff @(posedge clk_i) begin
    if (flush_i) rom_empty_o <= 1'b0;
    else if (loads_q) rom_empty_o <= bundles_empty || operations_empty;
  end
endmodule
