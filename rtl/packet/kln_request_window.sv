// The open slot of the register map, on a core with stream ports. It has a memory of its own, so a
// host may write a request at any pace while packets pass. The receiver fetches that request
// between two packets, and then the memory is wiped.
//
// A write waits while the request before is still here. If the stream keeps that request waiting
// for too long, the window reports that it is full, so that the bus is never held for good.
module kln_request_window
  import kln_config_pkg::*;
  import kln_layout_pkg::*;
  import kln_queue_pkg::*;
(
    input logic clk_i,
    input logic rst_i,
    input logic cancel_i,
    input logic tick_i,    // a request that waits through two of these has waited too long

    input  host_write_t write_i,
    output logic        done_o,
    output error_e      refusal_o,
    input  logic        locked_i,    // an earlier refusal stands
    input  logic        discard_i,   // wipes what has been written, unless it is submitted
    input  logic        at_depth_i,  // the host has as many requests pending as it may
    output logic        submit_o,
    output logic        full_o,
    output logic        busy_o,

    output logic               waiting_o,
    output logic        [ 3:0] command_o,
    input  logic               fetch_i,
    input  logic        [ 2:0] row_i,
    input  word_index_t        index_i,
    output logic        [31:0] fetched_o,
    input  logic               fetched_all_i
);
  localparam int AddressBits = 3 + WordBits;

  lane_write_t write;
  logic wiping_q, was_full_q;
  logic [1:0] ticks_q;
  logic [AddressBits-1:0] wipe_address_q;

  // The port judges a write by `full_o` of the cycle before. One that it will refuse need not wait.
  kln_request_port u_port (
      .clk_i,
      .rst_i,
      .write_i,
      .done_o,
      .refusal_o,
      .stall_i(busy_o && !was_full_q),
      .locked_i,
      .full_i (full_o),
      .write_o(write)
  );

  assign submit_o = write.submit;
  assign full_o   = at_depth_i || ticks_q[1];
  assign busy_o   = waiting_o || wiping_q;

  always_ff @(posedge clk_i) begin
    if (rst_i || cancel_i) begin
      wiping_q <= 1'b1;
      {waiting_o, ticks_q, wipe_address_q} <= '0;
    end else begin
      waiting_o <= write.submit || (waiting_o && !fetched_all_i);
      wiping_q  <= wiping_q ? !(&wipe_address_q) : waiting_o ? fetched_all_i : discard_i;
      if (wiping_q) wipe_address_q <= wipe_address_q + 1'b1;
      if (!waiting_o) ticks_q <= '0;
      else if (tick_i) ticks_q <= {ticks_q[0], 1'b1};
    end
  end

  logic [3:0] strobe, strobe_q;
  logic [AddressBits-1:0] address_q;
  logic [31:0] data_q, stored;
  logic fetch_q;

  assign strobe = write.operand_strobe | write.scalar_strobe;

  always_ff @(posedge clk_i) begin
    was_full_q <= full_o;
    if (!waiting_o) command_o <= write.submit ? write.data[3:0] : '0;
    strobe_q <= wiping_q ? '1 : strobe;
    address_q <= wiping_q ? wipe_address_q : {write.row, write.word};
    data_q <= wiping_q ? '0 : write.data;
    fetch_q <= fetch_i;
    fetched_o <= fetch_q ? stored : '0;
  end

  kln_ram #(
      .Depth(2 ** AddressBits)
  ) u_ram (
      .clk_i,
      .write_strobe_i (strobe_q),
      .write_address_i(address_q),
      .write_data_i   (data_q),
      .read_address_i ({row_i, index_i}),
      .read_data_o    (stored)
  );
endmodule
