// The build's field multiplier.
//
// load_a_i takes a_i. start_i, in the same cycle or a later one, takes b_i and begins the product.
// docs/design/architecture.md gives each kind's latency and interval.
// product_o need hold for one cycle only.
// clear_i, held for the latency, erases every register. Where OperandsStream is set, the three
// controls are ignored and zero operands do the erasing.
module kln_multiplier
  import kln_field_pkg::*;
(
    input  logic         clk_i,
    input  logic         clear_i,
    input  logic         load_a_i,
    input  logic [M-1:0] a_i,
    input  logic         start_i,
    input  logic [M-1:0] b_i,
    output logic [M-1:0] product_o
);
  if (NormalBasis) begin : gen_massey_omura
    kln_massey_omura u_multiplier (.*);
  end else if (Karatsuba) begin : gen_karatsuba
    kln_karatsuba_multiplier u_multiplier (.*);
  end else begin : gen_serial
    kln_serial_multiplier u_multiplier (.*);
  end
endmodule
