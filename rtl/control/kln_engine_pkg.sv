// The interface between the queue and an engine. Every signal belongs to the core's clock.
//
// One request goes through these steps. The first may happen while earlier requests still run.
//
//   scalar    to the engine     the words of its scalars, most significant first
//   request   to the engine     its command, which starts it
//   fetch     from the engine   asks for an operand
//   operand   to the engine     that operand, OperandLatency cycles later
//   element   from the engine   one field element of the result
//   result    from the engine   how it ended
//
// `scalar` and `request` stay on offer until the engine is ready for them. The others are there for
// one cycle. After a fetch or an element, the next of them or the result comes no sooner than
// OperandLatency cycles later, if the stores move a word at a time.
//
// In a build with key slots, kln_key_unit stands between the two, and speaks this on both sides.
package kln_engine_pkg;
  import kln_config_pkg::*;

  // The queue's name for a request. The engine repeats it in all that it says about the request.
  typedef logic [TagBits-1:0] tag_t;

  // What a result consists of. The low bit says whether it has elements.
  typedef enum logic [1:0] {
    KindNothing  = 2'd0,  // the error code is the whole answer
    KindPoint    = 2'd1,  // the elements are x and y
    KindInfinity = 2'd2,  // the point at infinity
    KindNumbers  = 2'd3   // the elements are not a point
  } kind_e;

  function automatic logic has_elements(kind_e kind);
    return kind inside {KindPoint, KindNumbers};
  endfunction

  typedef struct packed {
    logic        valid;
    logic [1:0]  mode;   // a scalar_mode_e
    logic [31:0] word;
  } scalar_t;

  typedef struct packed {
    logic       valid;
    tag_t       tag;
    logic [3:0] command;  // a command_e
  } request_t;

  typedef struct packed {
    logic       valid;
    tag_t       tag;
    logic [2:0] index;  // an operand_e
  } fetch_t;

  typedef struct packed {
    logic         too_wide;  // the host wrote more than M bits
    logic [M-1:0] value;
  } operand_t;

  typedef struct packed {
    logic         valid;
    tag_t         tag;
    logic         index;
    logic [M-1:0] value;
  } element_t;

  // The elements count only if there is no error and the kind has them.
  typedef struct packed {
    logic        valid;
    tag_t        tag;
    logic [3:0]  error;   // an error_e
    kind_e       kind;
    logic [31:0] cycles;  // of the multiplication itself
  } result_t;

  typedef struct packed {
    logic cancel;  // an abort: drop the request and every scalar taken so far; no result follows
    scalar_t scalar;
    request_t request;
    operand_t operand;
  } to_engine_t;

  typedef struct packed {
    logic     idle;           // nothing runs, and everything is wiped
    logic     rom_empty;      // a tool has lost the programs; it is idle, and takes no request
    logic     scalar_ready;
    logic     request_ready;
    fetch_t   fetch;
    element_t element;
    result_t  result;
  } from_engine_t;
endpackage
