// The slave obeys AXI4-Lite under any master, from any state before reset. It answers each request
// once and unasked never, holds an answer until it is taken, and keeps nobody waiting for long.
module kln_axi_proof
  import kln_bus_proof_pkg::*;
#(
    parameter int Patience = 0  // cycles that the slave may take; 0 leaves that out
) (
    input logic clk_i,
    input logic reset_i,
    input master_t master_i,
    input choice_t choice_i
);
  logic started_q = 1'b0;
  logic rst, was_reset_q;
  slave_t slave, before_q;
  master_t master_q;
  logic [1:0] addresses_q, data_q, reads_q;  // taken and not yet answered
  logic [7:0] waited_q;
  logic written, read, owes;

  assign rst = reset_i || !started_q;

  kln_bundled_top u_dut (
      .clk_i,
      .rst_i  (rst),
      .master_i,
      .choice_i,
      .slave_o(slave)
  );

  assign written = slave.bvalid && master_i.bready;
  assign read = slave.rvalid && master_i.rready;
  assign owes = reads_q != '0 || (addresses_q != '0 && data_q != '0);

  always_ff @(posedge clk_i) begin
    {started_q, was_reset_q, before_q, master_q} <= {1'b1, rst, slave, master_i};
    addresses_q <= addresses_q + 2'(master_i.awvalid && slave.awready) - 2'(written);
    data_q <= data_q + 2'(master_i.wvalid && slave.wready) - 2'(written);
    reads_q <= reads_q + 2'(master_i.arvalid && slave.arready) - 2'(read);
    waited_q <= owes && !slave.bvalid && !slave.rvalid ? waited_q + 1'b1 : '0;
    if (rst) {addresses_q, data_q, reads_q, waited_q} <= '0;

    if (started_q) begin
      assert (addresses_q <= 2 && data_q <= 2 && reads_q <= 2);
      if (slave.bvalid) assert (addresses_q != '0 && data_q != '0 && !slave.bresp[0]);
      if (slave.rvalid) assert (reads_q != '0 && !slave.rresp[0]);
      if (addresses_q == '0) assert (slave.awready);
      if (data_q == '0) assert (slave.wready);
      if (reads_q == '0) assert (slave.arready);
      if (Patience != 0) assert (waited_q <= 8'(Patience));
    end
    if (started_q && !was_reset_q) begin
      if (before_q.bvalid && !master_q.bready)
        assert (slave.bvalid && slave.bresp == before_q.bresp);
      if (before_q.rvalid && !master_q.rready)
        assert (slave.rvalid && {slave.rresp, slave.rdata} == {before_q.rresp, before_q.rdata});

      cover (written && slave.bresp[1]);
      cover (read && before_q.rvalid && reads_q == 2 && addresses_q == 1);
      cover (waited_q == 12);
    end
  end
endmodule
