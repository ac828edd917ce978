// The points that a window of the scalar can select, in block RAM.
//
// One half holds X and T, and the other Z and U. So two coordinates can be written in a cycle, and
// one lookup gives U + T, which is the U of a negative entry. Every lookup reads both halves, and
// takes the same time whatever the window.
//
// A hardened engine stores the negative entries too, so there the sign is a bit of the address. A
// half that is not wanted reads a row that is never written, and so shows nothing of any window.
module kln_point_table
  import kln_fap_pkg::*;
  import kln_field_pkg::M;
  import kln_microcode_pkg::*;
(
    input logic clk_i,

    input bank_control_t [  1:0] write_i,
    input logic          [M-1:0] product_i,
    input logic          [M-1:0] sum_i,

    input  lookup_control_t         lookup_i,
    output logic            [M-1:0] value_o    // two cycles later; zero without a lookup
);
  localparam int RowBits = $bits(window_t) - (HasMasks ? 0 : 1);

  typedef struct packed {
    logic spare;
    logic [RowBits-1:0] row;
    logic second;  // T or U, and not X or Z
  } address_t;

  localparam address_t Parked = '{spare: 1'b1, default: '0};

  window_t window;
  address_t address;
  logic [1:0] wanted;
  logic negates;

  assign window = lookup_i.window;
  assign negates = window.negative && !HasMasks;
  assign address = '{
          spare: lookup_i.from == TableSpare,
          row: HasMasks ? RowBits'(window) : RowBits'({window.valid, window.entry}),
          second: !(lookup_i.column inside {ColumnX, ColumnZ})
      };

  always_comb begin
    unique case (lookup_i.column)
      ColumnX, ColumnT: wanted = 2'b01;
      ColumnU: wanted = {1'b1, negates};
      ColumnV: wanted = {1'b1, !negates};
      default: wanted = 2'b10;
    endcase
    if (!(lookup_i.from inside {TableMain, TableSpare})) wanted = '0;
  end

  // Block RAMs are slow and lie far from the datapath, so they get a register on either side.
  for (genvar i = 0; i < 2; i++) begin : gen_half
    logic [M-1:0] data_q, fetched, value_q;
    address_t address_q;
    logic write_q, unwanted_q;

    always_ff @(posedge clk_i) begin
      write_q <= write_i[i].enable;
      address_q <= $bits(address_t)'(write_i[i].address);
      data_q <= written(write_i[i], product_i, sum_i, '0);
      unwanted_q <= !wanted[i];
      value_q <= unwanted_q ? '0 : fetched;
    end

    kln_ram #(
        .Depth  (2 ** $bits(address_t)),
        .Bits   (M),
        .Strobes(1)
    ) u_ram (
        .clk_i,
        .write_strobe_i (write_q),
        .write_address_i(address_q),
        .write_data_i   (data_q),
        .read_address_i (HasMasks && !wanted[i] ? Parked : address),
        .read_data_o    (fetched)
    );
  end

  assign value_o = gen_half[0].value_q ^ gen_half[1].value_q;
endmodule
