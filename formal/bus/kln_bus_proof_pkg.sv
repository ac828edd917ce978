// The inputs of a proof about kln_top, and its outputs, as bundles.
package kln_bus_proof_pkg;
  typedef struct packed {
    logic awvalid, wvalid, bready, arvalid, rready;
    logic [11:0] awaddr, araddr;
    logic [3:0] wstrb;
    logic [31:0] wdata;
  } master_t;

  typedef struct packed {
    logic awready, wready, bvalid, arready, rvalid;
    logic [1:0] bresp, rresp;
    logic [31:0] rdata;
    logic irq, busy, error;
  } slave_t;

  // What the engine does in a cycle, where it may.
  typedef struct packed {
    logic idle, scalar_ready, request_ready;
    kln_engine_pkg::kind_e kind;
    logic [1:0] action;  // nothing, a fetch, an element, or the result
    logic [2:0] index;
    logic [3:0] error;
    logic [31:0] cycles;
    logic [kln_config_pkg::M-1:0] element;
  } choice_t;
endpackage
