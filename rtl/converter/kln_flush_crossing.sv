// Resets the converter's domain from the core's, by a four-phase handshake.
module kln_flush_crossing (
    input  logic clk_i,
    input  logic rst_i,
    input  logic flush_i,
    output logic busy_o,

    input  logic conv_clk_i,
    output logic conv_rst_o,
    input  logic conv_clean_i  // rises under conv_rst_o, and falls in the cycle after it
);
  logic [1:0] was_reset_q;
  logic kick_q, request_q, clean;

  always_ff @(posedge clk_i) begin
    was_reset_q <= {was_reset_q[0], rst_i};
    kick_q      <= was_reset_q[0] && !rst_i;
  end

  // While busy nothing enters, so a further flush has nothing to add.
  always_ff @(posedge clk_i) begin
    if (rst_i || |was_reset_q) {busy_o, request_q} <= 2'b11;
    else if (!busy_o) {busy_o, request_q} <= {2{flush_i}};
    else if (request_q) request_q <= !clean;
    else busy_o <= clean;
  end

  // A stale acknowledgement would leave the handshake a phase ahead for good. So the end of a reset
  // empties the converter's half of it, asynchronously, for that clock may be slow or stopped.
  (* async_reg = "true" *) logic [1:0] emptying_q;
  logic acknowledge_q;

  always_ff @(posedge conv_clk_i or posedge kick_q) begin
    if (kick_q) begin
      emptying_q    <= '1;
      acknowledge_q <= 1'b0;
    end else begin
      emptying_q    <= emptying_q << 1;
      acknowledge_q <= conv_clean_i && !emptying_q[1];
    end
  end

  kln_synchronizer u_request (
      .clk_i  (conv_clk_i),
      .rst_i  (emptying_q[1]),
      .value_i(request_q),
      .value_o(conv_rst_o)
  );

  kln_synchronizer u_clean (
      .clk_i,
      .rst_i  (|was_reset_q),
      .value_i(acknowledge_q),
      .value_o(clean)
  );
endmodule
