// The register port: all that a bus has to offer to kln_core, and all that it gets back.
// There is one access at a time. The next may come in the cycle of the answer, or later.
package kln_bus_pkg;
  typedef struct packed {
    logic        valid;    // for one cycle
    logic        write;
    logic [9:0]  address;  // of a word
    logic [3:0]  strobe;   // a bit for each byte to write
    logic [31:0] data;
  } access_t;

  // It comes straight from registers, two cycles after the access or later. `error` and `data` stay
  // until the cycle after the next access.
  typedef struct packed {
    logic        valid;  // for one cycle
    logic        error;  // no register can be read, or written, at that address
    logic [31:0] data;
  } answer_t;
endpackage
