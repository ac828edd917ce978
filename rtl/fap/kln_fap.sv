// The field-arithmetic processor: register file, multiplier, adder and Frobenius units.
//
// A parallel datapath has a port for each input of the multiplier and of the adder, and a bank for
// each of their outputs. A serial one has one port and one bank, and adds in its Frobenius unit.
// Where kP begins with a table, there is also that table, and the dense Frobenius map.
module kln_fap
  import kln_fap_pkg::*;
  import kln_field_pkg::M;
  import kln_microcode_pkg::*;
(
    input logic clk_i,
    input logic clear_i, // erases what is held outside the register file

    input logic     issue_i,
    input control_t control_i, // for the next cycle

    // Each of these is zero unless an instruction has asked for it.
    input  logic [M-1:0] base_entry_i,  // from the table for G, or the generator of masks
    input  logic [M-1:0] link_i,        // the second multiplier's link_o
    output logic [M-1:0] link_o,

    input  logic [M-1:0] operand_i,
    output logic [M-1:0] tap_o,      // the value to test or to hand out
    output logic         parity_o    // of this cycle's controls
);
  // Which controls a datapath uses depends on its shape.
  /* verilator lint_off UNUSEDSIGNAL */
  control_t control_q;
  /* verilator lint_on UNUSEDSIGNAL */
  always_ff @(posedge clk_i) control_q <= issue_i ? control_i : '0;
  assign parity_o = HasMasks && ^control_q;

  logic [M-1:0] port[Ports], stored[Banks][Ports], frobenius[FrobeniusUnits];
  logic [M-1:0] plain_product, product, sum, image, entry, frobenius_input;
  logic [AddressBits-1:0] address[Ports];

  for (genvar i = 0; i < Banks; i++) begin : gen_bank
    kln_register_bank #(
        .Size(BankSizes[i])
    ) u_bank (
        .clk_i,
        .write_i  (control_q.banks[i]),
        .product_i(product),
        .sum_i    (sum),
        .image_i  (image),
        .address_i(address),
        .data_o   (stored[i])
    );
  end

  for (genvar i = 0; i < Ports; i++) begin : gen_port
    assign address[i] = Parallel ? control_q.ports[i].address : control_i.ports[i].address;

    kln_operand_mux #(
        .Wired(PortSources[i])
    ) u_mux (
        .select_i   (control_q.ports[i].select),
        .address_i  (control_q.ports[i].address),
        .bank0_i    (stored[0][i]),
        .bank1_i    (stored[Banks-1][i]),
        .product_i  (product),
        .sum_i      (sum),
        .image_i    (image),
        .entry_i    (entry),
        .frobenius_i(frobenius[PortUnits[i]]),
        .operand_i,
        .value_o    (port[i])
    );
  end

  // A multiplier's pipeline needs the clear for several cycles, so it lasts until the next product.
  logic multiplier_clear_q;
  always_ff @(posedge clk_i) begin
    multiplier_clear_q <= clear_i || multiplier_clear_q && !(issue_i && control_i.load_factor);
  end

  kln_multiplier u_multiplier (
      .clk_i,
      .clear_i  (multiplier_clear_q),
      .load_a_i (control_q.load_factor),
      .a_i      (port[0]),
      .start_i  (control_q.multiply),
      .b_i      (port[Parallel?1 : 0]),
      .product_o(plain_product)
  );

  for (genvar i = 0; i < FrobeniusUnits; i++) begin : gen_frobenius
    kln_frobenius #(
        .Stride(Strides[i])
    ) u_unit (
        .clk_i,
        .clear_i,
        .control_i(control_q.frobenius[i]),
        .value_i  (frobenius_input),
        .value_o  (frobenius[i])
    );
  end

  logic [M-1:0] own_entry;
  always_ff @(posedge clk_i) begin
    entry  <= HasLookups ? own_entry ^ base_entry_i : '0;
    link_o <= Multipliers > 1 && control_q.link ? sum : '0;
  end

  if (TableFirst) begin : gen_table
    kln_point_table u_table (
        .clk_i,
        .write_i  (control_q.banks[Banks+:2]),
        .product_i(product),
        .sum_i    (sum),
        .lookup_i (control_q.lookup),
        .value_o  (own_entry)
    );

    kln_dense_frobenius u_dense (
        .clk_i,
        .valid_i (control_q.dense),
        .a_i     (sum),
        .addend_i(link_i),
        .image_o (image)
    );
  end else begin : gen_no_table
    assign own_entry = '0;
    always_ff @(posedge clk_i) image <= HasImages ? link_i : '0;
  end

  if (Parallel) begin : gen_parallel
    logic [M-1:0] accumulator_q, a_q, b_q, squared;

    always_ff @(posedge clk_i) begin
      if (clear_i || control_q.keep) accumulator_q <= clear_i ? '0 : product;
      {a_q, b_q} <= {port[2], port[3]};
    end

    kln_adder u_adder (
        .a_i  (a_q),
        .b_i  (b_q),
        .sum_o(tap_o)
    );
    kln_squarer u_squarer (
        .a_i(tap_o),
        .square_o(squared)
    );

    assign product = plain_product ^ accumulator_q & {M{control_q.accumulate}};
    assign sum = control_q.square ? squared : tap_o;
    assign frobenius_input = sum;
  end else begin : gen_serial
    assign product = plain_product;
    assign sum = frobenius[0];
    assign tap_o = frobenius[0];
    assign frobenius_input = port[0];

`ifdef KLN_CONTRACTS
    // The bank is a block RAM, for which that is undefined. The compiler avoids it.
    always_ff @(posedge clk_i) begin
      if (issue_i && control_i.ports[0].select[SourceBank0] && control_q.banks[0].enable)
        NoReadOfTheRegisterBeingWritten : assert (address[0] != control_q.banks[0].address);
    end
`endif
  end
endmodule
