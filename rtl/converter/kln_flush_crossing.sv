// Resets the converter's domain from the core's, by a four-phase handshake.
module kln_flush_crossing (
    input  logic clk_i,
    input  logic rst_i,
    input  logic flush_i,
    output logic busy_o,

    input  logic conv_clk_i,
    output logic conv_rst_o,
    input  logic conv_clean_i  // a register; rises under conv_rst_o and falls after it
);
  logic request_q, again_q, clean;

  // The converter's domain powers up in any state, so the first acknowledgement after a reset
  // proves nothing, and a second round follows. While busy nothing enters, so a further flush has
  // nothing to add.
  always_ff @(posedge clk_i) begin
    if (rst_i) begin
      {busy_o, request_q, again_q} <= 3'b111;
    end else if (!busy_o) begin
      {busy_o, request_q} <= {2{flush_i}};
    end else if (request_q) begin
      request_q <= !clean;
    end else if (!clean) begin
      {busy_o, request_q, again_q} <= {again_q, again_q, 1'b0};
    end
  end

  kln_synchronizer u_request (
      .clk_i  (conv_clk_i),
      .rst_i  (1'b0),
      .value_i(request_q),
      .value_o(conv_rst_o)
  );

  kln_synchronizer u_clean (
      .clk_i,
      .rst_i,
      .value_i(conv_clean_i),
      .value_o(clean)
  );
endmodule
