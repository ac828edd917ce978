// Holds one result packet, and offers it on the stream at the pace of the sink.
//
// The packet's words arrive in successive cycles, and the first can leave two cycles later. Between
// packets the memory is written all round with the zeros that arrive then, which wipes it.
//
// An abort drops the packet, except for the word on offer, which AXI forbids to withdraw. If the
// sink is then left in the middle of a frame, one more word ends that frame.
module kln_packet_sender
  import kln_config_pkg::*;
  import kln_format_pkg::*;
  import kln_packet_pkg::*;
(
    input logic clk_i,
    input logic rst_i,
    input logic flush_i, // follows every reset and abort

    input  result_word_t packet_i,
    output logic         free_o,    // a packet may begin

    output beat_t stream_o,
    input  logic  ready_i
);
  localparam int AddressBits = $clog2(ResultWords);
  localparam trailer_t Aborted = '{mark: ResultMark, error: 8'(ErrorAborted), default: '0};

  logic holding_q, in_frame_q, closing_q, advance, send, close;
  logic [AddressBits-1:0] write_address_q, read_address_q;
  logic next_trailer, next_last;
  logic [31:0] next_data;

  assign advance = !stream_o.valid || ready_i;
  assign send = holding_q && !flush_i;
  assign close = closing_q && !flush_i;
  assign free_o = !holding_q && !closing_q;

  kln_lut_ram #(
      .Depth  (2 ** AddressBits),
      .Bits   (34),
      .Strobes(1)
  ) u_ram (
      .clk_i,
      .write_strobe_i (packet_i.valid || !holding_q),
      .write_address_i(write_address_q),
      .write_data_i   ({packet_i.trailer, packet_i.last, packet_i.data}),
      .read_address_i (read_address_q),
      .read_data_o    ({next_trailer, next_last, next_data})
  );

  always_ff @(posedge clk_i) begin
    if (rst_i) begin
      {holding_q, in_frame_q, closing_q, write_address_q} <= '0;
    end else begin
      holding_q <= !flush_i && (holding_q ? !(advance && next_trailer) : packet_i.valid);
      closing_q <= flush_i ? in_frame_q : closing_q && !advance;
      if (advance && (send || close)) in_frame_q <= send && !next_last;
      if (packet_i.valid || !holding_q) write_address_q <= write_address_q + 1'b1;
    end
  end

  always_ff @(posedge clk_i) begin
    if (!holding_q) read_address_q <= write_address_q;
    else if (advance) read_address_q <= read_address_q + 1'b1;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) begin
      stream_o <= '0;
    end else if (advance) begin
      stream_o <= '{
          valid: send || close,
          last: send ? next_last : close,
          data: send ? next_data : close ? Aborted : '0
      };
    end
  end
endmodule
