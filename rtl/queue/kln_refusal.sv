// STATUS.refusal. The first refusal stands until the host clears it. Its user discards the request
// that is being written and blocks further writes, so that no request can run with a part missing.
module kln_refusal
  import kln_config_pkg::*;
(
    input logic clk_i,
    input logic rst_i,
    input logic cancel_i,
    input logic clear_i,
    input logic rom_empty_i,

    input logic   stray_i,          // an access outside the map
    input logic   early_collect_i,  // a collect without a result
    input error_e write_i,          // why a write to the request window is refused

    output logic   refused_o,  // in the cycle of each refusal
    output error_e refusal_o
);
  error_e cause;

  assign cause = stray_i ? ErrorAddress : early_collect_i ? ErrorCommand : write_i;
  assign refused_o = cause != ErrorNone;

  always_ff @(posedge clk_i) begin
    if (rst_i) refusal_o <= ErrorAborted;
    else if (rom_empty_i) refusal_o <= ErrorFault;
    else if (clear_i) refusal_o <= ErrorNone;
    else if (cancel_i) refusal_o <= ErrorAborted;
    else if (refusal_o == ErrorNone) refusal_o <= cause;
  end
endmodule
