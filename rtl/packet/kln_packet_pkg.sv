// The types that the parts of the `stream` profile's front end share.
// docs/integrating/stream.md describes the packets, and the generated kln_format_pkg has their constants.
package kln_packet_pkg;
  // What the source of an AXI4-Stream drives.
  typedef struct packed {
    logic        valid;
    logic        last;
    logic [31:0] data;
  } beat_t;

  // What was wrong with a packet itself, whatever its numbers.
  typedef enum logic [2:0] {
    FlawNone,
    FlawHeader,
    FlawCommand,
    FlawShort,
    FlawLong
  } flaw_e;

  // What the front end remembers of a request while the engines have it.
  typedef struct packed {
    logic       by_registers;  // so its result waits for the host, and makes no packet
    logic       last;          // its packet ended with TLAST
    flaw_e      flaw;
    logic [3:0] command;
    logic [7:0] tag;
  } ticket_t;

  // A word of a result packet, on its way to the sender.
  typedef struct packed {
    logic        valid;
    logic        trailer;
    logic        last;
    logic [31:0] data;     // zero unless valid
  } result_word_t;
endpackage
