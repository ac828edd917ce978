// A dual-clock queue that erases what has been read.
//
// The writer is never stalled. It waits for room_o before a burst, and then pushes at most Burst
// entries. In its idle cycles the write port clears entries behind the reader, and only cleared
// entries count as room. Under write_rst_i it clears them all.
module kln_term_buffer #(
    parameter int Bits  = 14,
    parameter int Burst = 42
) (
    input  logic            write_clk_i,
    input  logic            write_rst_i,
    output logic            clean_o,      // write_rst_i has lasted long enough to clear everything
    output logic            room_o,       // counts the pushes up to two cycles ago
    input  logic            push_i,
    input  logic [Bits-1:0] entry_i,

    input  logic            read_clk_i,
    input  logic            read_rst_i,
    output logic            valid_o,
    input  logic            ready_i,
    output logic [Bits-1:0] entry_o
);
  // Two bursts fit, so one scalar converts while the one before it is consumed.
  localparam int AddressBits = $clog2(2 * Burst);
  localparam int Depth = 2 ** AddressBits;

  typedef logic [AddressBits:0] count_t;
  typedef logic [AddressBits-1:0] address_t;

  count_t written_q, erased_q, read_q, written, read;

  // Write side.
  count_t   swept_q;
  address_t address;
  logic push, erase;

  assign push = push_i && !write_rst_i;
  assign erase = !push_i && erased_q != read;
  assign address = address_t'(write_rst_i ? swept_q : push_i ? written_q : erased_q);
  assign clean_o = swept_q[AddressBits];

  always_ff @(posedge write_clk_i) begin
    if (write_rst_i) begin
      written_q <= '0;
      erased_q  <= '0;
      room_o    <= 1'b0;
      if (!clean_o) swept_q <= swept_q + 1'b1;
    end else begin
      if (push_i) written_q <= written_q + 1'b1;
      if (erase) erased_q <= erased_q + 1'b1;
      room_o  <= count_t'(written_q - erased_q) <= count_t'(Depth - Burst);
      swept_q <= '0;
    end
  end

  // Read side. The entry at read_q is fetched whenever the one before can move on into entry_o.
  logic [Bits-1:0] fetched;
  logic fetched_valid_q, vacant, fetch;

  assign vacant = !valid_o || ready_i;
  assign fetch  = vacant || !fetched_valid_q;

  kln_two_clock_ram #(
      .Depth(Depth),
      .Bits (Bits)
  ) u_ram (
      .write_clk_i,
      .write_i        (write_rst_i || push_i || erase),
      .write_address_i(address),
      .write_data_i   (push ? entry_i : '0),
      .read_clk_i,
      .read_i         (fetch),
      .read_address_i (address_t'(read_q)),
      .read_data_o    (fetched)
  );

  always_ff @(posedge read_clk_i) begin
    if (read_rst_i) begin
      {read_q, fetched_valid_q, valid_o, entry_o} <= '0;
    end else begin
      if (fetch) fetched_valid_q <= read_q != written;
      if (fetch && read_q != written) read_q <= read_q + 1'b1;
      if (vacant) {valid_o, entry_o} <= fetched_valid_q ? {1'b1, fetched} : '0;
    end
  end

  kln_count_crossing #(
      .Bits(AddressBits + 1)
  ) u_written (
      .in_clk_i   (write_clk_i),
      .in_count_i (written_q),
      .out_clk_i  (read_clk_i),
      .out_rst_i  (read_rst_i),
      .out_count_o(written)
  );

  kln_count_crossing #(
      .Bits(AddressBits + 1)
  ) u_read (
      .in_clk_i   (read_clk_i),
      .in_count_i (read_q),
      .out_clk_i  (write_clk_i),
      .out_rst_i  (write_rst_i),
      .out_count_o(read)
  );
endmodule
