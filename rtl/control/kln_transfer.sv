// Moves operands in and results out. The outside speaks polynomial basis, whatever the datapath's.
module kln_transfer
  import kln_config_pkg::*;
  import kln_engine_pkg::*;
  import kln_field_pkg::NormalBasis;
  import kln_microcode_pkg::*;
(
    input logic clk_i,
    input logic clear_i,

    input  tag_t              tag_i,
    input  transfer_e         transfer_i,
    input  logic      [  2:0] slot_i,
    input  logic      [M-1:0] tap_i,
    output logic      [M-1:0] fetched_o,
    output logic              out_of_range_o,

    output fetch_t   fetch_o,
    input  operand_t operand_i,
    output element_t element_o
);
  logic [OperandLatency-1:0] reading_q;  // bit i is set i + 1 cycles after a fetch
  logic coordinate_q;  // that fetch was not of BLIND, whose excess bits are ignored
  logic arrives, store;

  assign fetch_o = '{valid: transfer_i == TransferFetch, tag: tag_i, index: slot_i};
  assign store = transfer_i == TransferStore;
  assign arrives = reading_q[OperandLatency-1];
  assign out_of_range_o = arrives && coordinate_q && operand_i.too_wide;

  always_ff @(posedge clk_i) begin
    reading_q <= clear_i ? '0 : OperandLatency'({reading_q, fetch_o.valid});
    if (fetch_o.valid) coordinate_q <= slot_i != OperandBlind;
  end

  if (NormalBasis) begin : gen_converted
    localparam int Latency = M + 3;
    logic [$clog2(Latency+1)-1:0] left_q;  // cycles until the element is converted, plus one
    logic index_q;

    kln_basis_converter u_converter (
        .clk_i,
        .clear_i,
        .start_i    (arrives || store),
        .to_normal_i(arrives),
        .value_i    (arrives ? operand_i.value : tap_i),
        .value_o    (fetched_o)
    );

    always_ff @(posedge clk_i) begin
      if (clear_i) left_q <= '0;
      else if (store) left_q <= $bits(left_q)'(Latency);
      else if (left_q != 0) left_q <= left_q - 1'b1;
      if (store) index_q <= slot_i[0];
    end

    assign element_o = '{
            valid: left_q == 1 && !clear_i,
            tag: tag_i,
            index: index_q,
            value: fetched_o
        };

`ifdef KLN_CONTRACTS
    always_ff @(posedge clk_i) begin
      if (!clear_i && (arrives || store))
        OneConversionAtATime : assert (left_q <= 1 && !(arrives && store));
    end
`endif
  end else begin : gen_direct
    assign fetched_o = operand_i.value;
    assign element_o = '{valid: store, tag: tag_i, index: slot_i[0], value: tap_i};
  end
endmodule
