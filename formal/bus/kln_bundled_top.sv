// kln_top with bundled ports, around the engine of this folder.
module kln_bundled_top
  import kln_bus_proof_pkg::*;
(
    input logic clk_i,
    input logic rst_i,
    input master_t master_i,
    input choice_t choice_i,
    output slave_t slave_o
);
  kln_top u_top (
      .clk_i,
      .rst_i,
      .conv_clk_i(clk_i),
      .s_axil_awprot(3'b000),
      .s_axil_arprot(3'b000),
      .s_axil_awvalid(master_i.awvalid),
      .s_axil_awaddr(master_i.awaddr),
      .s_axil_wvalid(master_i.wvalid),
      .s_axil_wdata(master_i.wdata),
      .s_axil_wstrb(master_i.wstrb),
      .s_axil_bready(master_i.bready),
      .s_axil_arvalid(master_i.arvalid),
      .s_axil_araddr(master_i.araddr),
      .s_axil_rready(master_i.rready),
      .s_axil_awready(slave_o.awready),
      .s_axil_wready(slave_o.wready),
      .s_axil_bvalid(slave_o.bvalid),
      .s_axil_bresp(slave_o.bresp),
      .s_axil_arready(slave_o.arready),
      .s_axil_rvalid(slave_o.rvalid),
      .s_axil_rdata(slave_o.rdata),
      .s_axil_rresp(slave_o.rresp),
      .irq_o(slave_o.irq),
      .busy_o(slave_o.busy),
      .error_o(slave_o.error)
  );

  assign u_top.u_core.gen_engine[0].u_engine.choice = choice_i;

  logic started_q = 1'b0;
  always_ff @(posedge clk_i) started_q <= 1'b1;

  `define KLN_QUEUE u_top.u_core.u_queue
  `define KLN_LANE `KLN_QUEUE.gen_lane[0].u_lane
  `define KLN_ENGINE u_top.u_core.gen_engine[0].u_engine

  always_comb begin
    if (started_q) begin
      // With one engine, the turn never leaves it.
      assert (`KLN_QUEUE.open_lane_q == '0 && `KLN_QUEUE.head_lane_q == '0);
      if (`KLN_QUEUE.abort_q) assert (!`KLN_LANE.running && `KLN_LANE.u_ring.unstarted_q == '0);
      if (`KLN_LANE.running)
        assert (`KLN_ENGINE.running_q && `KLN_ENGINE.tag_q == `KLN_LANE.request.tag);
    end
  end

  // Induction has to know that the shift register is busy only while the engine pauses for it.
  if (!kln_layout_pkg::WideOperands) begin : gen_serial
    `define KLN_STORE `KLN_LANE.gen_serial.u_store

    always_comb begin
      if (started_q && !`KLN_STORE.idle) begin
        assert (`KLN_LANE.running && `KLN_STORE.slot_q == `KLN_LANE.request.tag);
        assert (`KLN_STORE.word_q < kln_config_pkg::Words);
        assert (int'(`KLN_ENGINE.pause_q) + int'(`KLN_STORE.word_q) ==
                kln_config_pkg::OperandLatency - 1);
      end
    end

    `undef KLN_STORE
  end

  `undef KLN_QUEUE
  `undef KLN_LANE
  `undef KLN_ENGINE
endmodule
