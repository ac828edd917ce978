// A host and an engine that run one request after another, for the covers to be reached.
module kln_script
  import kln_bus_proof_pkg::*;
(
    input logic clk_i,
    input slave_t slave_i,
    output master_t master_o,
    output choice_t choice_o
);
  // Clear, BLIND, U, the command LADDER; then it reads X over and over.
  localparam logic [3:0][11:0] Addresses = {12'h680, 12'h700, 12'h600, 12'h020};
  localparam logic [3:0][31:0] Words = {32'd1, 32'd5, 32'd7, 32'd4};

  logic [2:0] step_q = '0;
  logic [4:0] time_q = '0;
  logic awake_q = 1'b0;

  always_ff @(posedge clk_i) begin
    awake_q <= 1'b1;
    time_q  <= time_q + 1'b1;
    if (master_o.awvalid && slave_i.awready) step_q <= step_q + 1'b1;
  end

  always_comb begin
    master_o = '{bready: 1'b1, rready: 1'b1, wstrb: '1, araddr: 12'h200, default: '0};
    {master_o.awvalid, master_o.wvalid} = {2{awake_q && !step_q[2]}};
    master_o.arvalid = step_q[2];
    {master_o.awaddr, master_o.wdata} = {Addresses[step_q[1:0]], Words[step_q[1:0]]};
    choice_o = '{
        idle: 1'b1,
        scalar_ready: 1'b1,
        request_ready: 1'b1,
        kind: kln_engine_pkg::KindPoint,
        element: '1,
        default: '0
    };
    choice_o.action = &time_q ? 2'd3 : 2'd2;
  end
endmodule
