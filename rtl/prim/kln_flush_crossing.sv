// Resets the converter's domain from the core's, by a four-phase handshake:
//
//   1. request_q rises, and holds the converter in reset.
//   2. The converter finishes erasing itself, and acknowledge_q rises.
//   3. request_q falls, and the reset ends.
//   4. acknowledge_q falls, and then busy_o.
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
  logic kick_q;  // one cycle, just after rst_i
  logic request_q, clean;

  always_ff @(posedge clk_i) begin
    was_reset_q <= {was_reset_q[0], rst_i};
    kick_q      <= was_reset_q[0] && !rst_i;
  end

  // The converter takes no scalar while busy_o is high, so a flush in that time can be ignored.
  always_ff @(posedge clk_i) begin
    if (rst_i || |was_reset_q) {busy_o, request_q} <= 2'b11;
    else if (!busy_o) {busy_o, request_q} <= {2{flush_i}};
    else if (request_q) request_q <= !clean;
    else busy_o <= clean;
  end

  // rst_i starts again at step 1, but the converter's side may still acknowledge an older request,
  // or have powered up that way. The core would take that for step 2, though nothing was erased. So
  // kick_q clears that side. It does so asynchronously, since that clock may be slow or stopped.
  // emptying_q synchronises the end of the clearing.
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
