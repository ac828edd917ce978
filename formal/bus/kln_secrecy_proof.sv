// Two cores start alike and get the same traffic, but other scalars and other blinding. Their
// engines behave alike. Nothing on the bus, and no handshake with the engine, tells them apart.
module kln_secrecy_proof
  import kln_bus_proof_pkg::*;
  import kln_layout_pkg::*;
  import kln_config_pkg::*;
(
    input logic clk_i,
    input logic reset_i,
    input master_t master_i,
    input choice_t choice_i,
    input logic [31:0] change_i
);
  logic started_q = 1'b0;
  logic rst;
  master_t master[2];
  choice_t choice;
  slave_t slave[2];
  logic [31:0] change;

  always_ff @(posedge clk_i) started_q <= 1'b1;

`ifdef COVER
  kln_script u_script (
      .clk_i,
      .slave_i (slave[0]),
      .master_o(master[0]),
      .choice_o(choice)
  );
  assign {rst, change} = {!started_q, 32'(master[0].awaddr == 12'h700)};
`else
  assign {rst, change, master[0], choice} = {reset_i || !started_q, change_i, master_i, choice_i};
`endif

  always_comb begin
    master[1] = master[0];
    master[1].wdata ^= change;
  end

  for (genvar i = 0; i < 2; i++) begin : gen_copy
    kln_bundled_top top (
        .clk_i,
        .rst_i(rst),
        .master_i(master[i]),
        .choice_i(choice),
        .slave_o(slave[i])
    );
  end

  // Every register that exemptions.py does not name as secret stays equal.
  kln_agreement u_agreement (.given_i(!started_q));

  `define KLN_TOP(i) gen_copy[i].top.u_top
  `define KLN_PORT(i) `KLN_TOP(i).u_core.u_queue.u_request_port
  `define KLN_STORE(i) `KLN_TOP(i).u_core.u_queue.gen_lane[0].u_lane.gen_serial.u_store

  // A scalar that is too long is refused, so the bytes past its end are public.
  function automatic logic [31:0] public_bits(logic [2:0] row, logic [4:0] word);
    if (row == OperandBlind) return '0;
    if (row < RowScalars) return '1;
    return word == 5'(Words - 1) ? '1 << ScalarBits - 32 * (Words - 1) : '0;
  endfunction

  logic streaming, words_differ;
  assign streaming = `KLN_TOP(0).u_core.to_engines[0].scalar.valid;
  assign words_differ =
      `KLN_TOP(0).u_core.to_engines[0].scalar.word
      !=
      `KLN_TOP(1).u_core.to_engines[0].scalar.word;

  function automatic logic public_alike(kln_bus_pkg::access_t one, kln_bus_pkg::access_t other);
    logic [31:0] mask = '1;
    if (one.address[9:8] == 2'b01) mask = public_bits(one.address[7:5], one.address[4:0]);
    return ((one.data ^ other.data) & mask) == '0;
  endfunction

  logic [31:0] in_the_port;

  always_comb begin
    in_the_port = `KLN_PORT(0).data_q ^ `KLN_PORT(1).data_q;
    in_the_port &= public_bits(`KLN_PORT(0).row_q, `KLN_PORT(0).word_q);

    if (`KLN_TOP(0).access.valid && `KLN_TOP(0).access.write)
      assume (public_alike(`KLN_TOP(0).access, `KLN_TOP(1).access));

    if (started_q) begin
      assert (public_alike(
          `KLN_TOP(0).u_core.u_registers.access_q, `KLN_TOP(1).u_core.u_registers.access_q
      ));
      assert (slave[0] == slave[1]);
      assert (
      `KLN_TOP(0).u_core.to_engines[0].scalar.valid
      ==
      `KLN_TOP(1).u_core.to_engines[0].scalar.valid
      );
      assert (
      `KLN_TOP(0).u_core.to_engines[0].request.valid
      ==
      `KLN_TOP(1).u_core.to_engines[0].request.valid
      );
      if (`KLN_PORT(0).waiting_q) assert (in_the_port == '0);
      if (`KLN_PORT(0).checked_q) begin
        assert (`KLN_PORT(0).waiting_q && `KLN_PORT(0).flaw_q == `KLN_PORT(1).flaw_q);
      end

      cover (streaming && words_differ);
      cover (slave[0].rvalid && slave[0].rdata[7:0] == '1);
    end
  end

  // The shift register holds BLIND at times, but not in the words that are still to be stored.
  if (!WideOperands) begin : gen_serial
    logic [32*Words-1:0] difference;
    assign difference = `KLN_STORE(0).shift_q ^ `KLN_STORE(1).shift_q;
    always_comb begin
      if (started_q && `KLN_STORE(0).storing_q) begin
        assert ((32 * Words)'(difference << 32 * `KLN_STORE(0).word_q) == '0);
      end
    end
  end

  `undef KLN_TOP
  `undef KLN_PORT
  `undef KLN_STORE
endmodule
