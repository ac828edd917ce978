// Moves operands in and results out. The outside speaks polynomial basis, whatever the datapath's.
module kln_transfer
  import kln_config_pkg::*;
  import kln_field_pkg::NormalBasis;
  import kln_microcode_pkg::*;
(
    input logic clk_i,
    input logic clear_i,

    input  transfer_e         transfer_i,
    input  logic      [  2:0] slot_i,
    input  logic      [M-1:0] tap_i,
    output logic      [M-1:0] fetched_o,
    output logic              out_of_range_o,

    output logic         operand_read_o,
    output logic [  2:0] operand_index_o,
    input  logic [M-1:0] operand_i,
    input  logic         operand_wide_i,
    output logic         result_write_o,
    output logic         result_index_o,
    output logic [M-1:0] result_o
);
  logic [OperandLatency-1:0] reading_q;
  logic arrives, coordinate_q, store;

  assign operand_read_o = transfer_i == TransferFetch;
  assign operand_index_o = slot_i;
  assign store = transfer_i == TransferStore;
  assign arrives = reading_q[OperandLatency-1];
  assign out_of_range_o = arrives && coordinate_q && operand_wide_i;

  always_ff @(posedge clk_i) begin
    reading_q <= clear_i ? '0 : OperandLatency'({reading_q, operand_read_o});
    if (operand_read_o) coordinate_q <= slot_i != OperandBlind;
  end

  if (NormalBasis) begin : gen_converted
    localparam int Latency = M + 3;
    logic [$clog2(Latency+1)-1:0] left_q;  // cycles until the result is converted, plus one

    kln_basis_converter u_converter (
        .clk_i,
        .clear_i,
        .start_i    (arrives || store),
        .to_normal_i(arrives),
        .value_i    (arrives ? operand_i : tap_i),
        .value_o    (fetched_o)
    );

    always_ff @(posedge clk_i) begin
      if (left_q != 0) left_q <= left_q - 1'b1;
      if (store) {left_q, result_index_o} <= {$bits(left_q)'(Latency), slot_i[0]};
      if (clear_i) left_q <= '0;
    end
    assign result_write_o = left_q == 1 && !clear_i;
    assign result_o = fetched_o;
  end else begin : gen_direct
    assign fetched_o = operand_i;
    assign {result_write_o, result_index_o, result_o} = {store, slot_i[0], tap_i};
  end
endmodule
