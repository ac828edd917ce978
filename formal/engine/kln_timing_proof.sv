// Two whole cores get the same bus traffic, but other scalars, points and blinding. For as long as
// they run constant-time programs, they agree in every cycle on every register that
// exemptions.py does not list as secret, and so on each handshake of the bus and on irq_o.
//
// Both run one arbitrary program, of the words that kln_sequencer_proof allows in LADDER and
// REGULAR. Their converters keep one pace, as kln_regular_proof shows, and give other terms,
// with the gaps that kln_gap_proof shows.
module kln_timing_proof
  import kln_layout_pkg::*;
  import kln_config_pkg::*;
  import kln_converter_pkg::term_t;
  import kln_engine_proof_pkg::*;
  import kln_microcode_pkg::*;
(
    input logic clk_i,
    input logic rst_i,

    input logic        awvalid_i,
    input logic [11:0] awaddr_i,
    input logic        wvalid_i,
    input logic [31:0] wdata_i  [2],
    input logic [ 3:0] wstrb_i,
    input logic        bready_i,
    input logic        arvalid_i,
    input logic [11:0] araddr_i,
    input logic        rready_i,
    input logic [32:0] entropy_i[2],  // with its valid bit

    input instruction_t       word_i,
    input logic         [2:0] pace_i,
    input logic               last_i,
    input term_t              term_i[2]  // with a as the gap from the term before
);
  `define ONE gen_copy[0].top
  `define OTHER gen_copy[1].top
  `define PORT u_core.u_queue.u_request_port
  `define ENGINE u_core.gen_engine[0].u_engine

  logic started_q = 1'b0;
  always_ff @(posedge clk_i) started_q <= 1'b1;

  for (genvar i = 0; i < 2; i++) begin : gen_copy
    logic [4:0] handshakes;
    logic [3:0] responses;
    logic irq, busy;

    kln_top top (
        .clk_i,
        .rst_i          (rst_i || !started_q),
        .conv_clk_i     (clk_i),
        .s_axil_awvalid (awvalid_i),
        .s_axil_awready (handshakes[0]),
        .s_axil_awaddr  (awaddr_i),
        .s_axil_awprot  (3'b000),
        .s_axil_wvalid  (wvalid_i),
        .s_axil_wready  (handshakes[1]),
        .s_axil_wdata   (wdata_i[i]),
        .s_axil_wstrb   (wstrb_i),
        .s_axil_bvalid  (handshakes[2]),
        .s_axil_bready  (bready_i),
        .s_axil_bresp   (responses[1:0]),
        .s_axil_arvalid (arvalid_i),
        .s_axil_arready (handshakes[3]),
        .s_axil_araddr  (araddr_i),
        .s_axil_arprot  (3'b000),
        .s_axil_rvalid  (handshakes[4]),
        .s_axil_rready  (rready_i),
        .s_axil_rdata   (),
        .s_axil_rresp   (responses[3:2]),
        .entropy_valid_i(entropy_i[i][32]),
        .entropy_i      (entropy_i[i][31:0]),
        .irq_o          (irq),
        .busy_o         (busy),
        .error_o        ()
    );

    logic open, from_bits;
    assign open = top.`ENGINE.u_scalars.u_issue.open_q;
    assign from_bits = top.`ENGINE.u_scalars.from_bits;
    assign top.`ENGINE.u_sequencer.u_rom.choice = word_i;

    always_comb begin
      if (started_q) begin
        if (top.`ENGINE.offered) begin
          assume (takes_fixed_time(top.`ENGINE.instruction, open));
        end
        assert (top.`ENGINE.u_scalars.u_issue.head_q.a <= MaxGap);
        if (from_bits || !open) assert (!top.`ENGINE.u_scalars.u_issue.too_far);
        if (from_bits && open) assert (top.`ENGINE.u_scalars.u_issue.position_q == 0);
      end
    end

    // The second sequencer runs the same program, and the second issue has the same terms.
    if (Hardened) begin : gen_hardened
      `define FIRST top.`ENGINE.u_scalars.u_issue
      `define SECOND top.`ENGINE.u_scalars.gen_hardened.u_issue
      assign top.`ENGINE.gen_hardened.u_checks.u_sequencer.u_rom.choice = word_i;

      always_comb begin
        if (started_q) begin
          if (top.`ENGINE.gen_hardened.u_checks.second_issue) begin
            assume (takes_fixed_time(top.`ENGINE.gen_hardened.u_checks.second_word, 1'b0));
          end
          assert (!top.`ENGINE.u_scalars.gen_hardened.differs && `SECOND.open_q == open);
          assert ({`SECOND.head_q, `SECOND.position_q} == {`FIRST.head_q, `FIRST.position_q});
        end
      end
      `undef FIRST
      `undef SECOND
    end

    if (HasRows) begin : gen_rows
      always_comb begin
        if (started_q) begin
          assert (!top.`ENGINE.u_scalars.gen_converter.gen_rows.u_rows.opened_q);
          if (open) assert (!top.`ENGINE.u_scalars.gen_converter.gen_rows.from_rows_q);
        end
      end
    end

    if (HasConverter) begin : gen_terms
      logic [kln_converter_pkg::ABits-1:0] a_q;  // of this scalar's latest term
      logic taken;
      term_t term;

      always_comb begin
        term = term_i[i];
        term.a += a_q;
        term.last = last_i;
      end

      assign top.`ENGINE.u_scalars.gen_converter.u_converter.pace = pace_i;
      assign top.`ENGINE.u_scalars.gen_converter.u_converter.choice = term;
      assign taken = top.`ENGINE.u_scalars.gen_converter.term_valid &&
          top.`ENGINE.u_scalars.gen_converter.term_ready;

      always_ff @(posedge clk_i) begin
        if (taken) a_q <= last_i ? '0 : term.a;
        if (top.`ENGINE.flush) a_q <= '0;
      end

      always_comb begin
        assume (term_i[i].a < 2 * kln_converter_pkg::Width);
        if (started_q && !TableFirst) begin
          if (top.`ENGINE.clear_q) assert (!open);
          assert (a_q == (open && !from_bits ? top.`ENGINE.u_scalars.u_issue.position_q : 0));
        end
      end
    end
  end

  kln_agreement u_agreement (.given_i(!started_q));

  // A scalar that is too long is refused, so the bytes past its end are public.
  function automatic logic [31:0] secret_bits(logic [2:0] row, logic [4:0] word);
    if (row == RowCommand) return '0;
    if (row < RowScalars || word != Words - 1) return '1;
    return ~('1 << ScalarBits - 32 * (Words - 1));
  endfunction

  function automatic logic public_alike(kln_bus_pkg::access_t one, kln_bus_pkg::access_t other);
    logic [31:0] may_differ = '0;
    if (one.address[9:8] == 2'b01) may_differ = secret_bits(one.address[7:5], one.address[4:0]);
    return ((one.data ^ other.data) & ~may_differ) == '0;
  endfunction

  always_comb begin
    if (`ONE.access.valid && `ONE.access.write) assume (public_alike(`ONE.access, `OTHER.access));

    if (started_q) begin
      assert (public_alike(`ONE.u_core.u_registers.access_q, `OTHER.u_core.u_registers.access_q));
      assert (`ONE.u_core.u_queue.open_lane_q == 0 && `ONE.u_core.u_queue.head_lane_q == 0);
      assert (gen_copy[0].handshakes == gen_copy[1].handshakes);
      assert (gen_copy[0].responses == gen_copy[1].responses);
      assert (gen_copy[0].irq == gen_copy[1].irq && gen_copy[0].busy == gen_copy[1].busy);

      if (`ONE.`PORT.waiting_q) begin
        assert (((`ONE.`PORT.data_q ^
                  `OTHER.`PORT.data_q) & ~secret_bits(`ONE.`PORT.row_q, `ONE.`PORT.word_q)) == 0);
      end
      if (`ONE.`PORT.checked_q)
        assert (`ONE.`PORT.waiting_q && `ONE.`PORT.flaw_q == `OTHER.`PORT.flaw_q);
    end
  end

  kln_engine_pkg::scalar_t offered;
  assign offered = `ONE.`ENGINE.queue_i.scalar;

  logic differed_q = 1'b0;
  always_ff @(posedge clk_i) begin
    if (started_q && `ONE.`ENGINE.terms != `OTHER.`ENGINE.terms) differed_q <= 1'b1;
    if (started_q && `ONE.`ENGINE.windows != `OTHER.`ENGINE.windows) differed_q <= 1'b1;
  end

  always_comb begin
    if (started_q) begin
      cover (offered.valid && offered.word != `OTHER.`ENGINE.queue_i.scalar.word);
      cover (`ONE.`ENGINE.result.valid && differed_q &&
 (TableFirst || gen_copy[0].from_bits == !HasConverter));
    end
  end

  `undef ONE
  `undef OTHER
  `undef PORT
  `undef ENGINE
endmodule
