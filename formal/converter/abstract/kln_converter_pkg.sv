// Sizes for the proof of the clock crossing: a buffer of four terms.
package kln_converter_pkg;
  localparam int MaxTerms = 2;
  localparam int SharePorts = kln_proof_pkg::WordSlots;

  typedef struct packed {
    logic       present;  // tells a term from an erased entry
    logic [2:0] serial;
  } term_t;
endpackage
