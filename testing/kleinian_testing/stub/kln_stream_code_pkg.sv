// Goes with the stub of kln_stream_engines: a result's cycle count shows its command.
package kln_stream_code_pkg;
  localparam int RoundCycles[16] = '{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
endpackage
