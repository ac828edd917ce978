// The interface between the front end of the `stream` profile and kln_stream_engines, which looks
// like one queue: requests go in a word at a time, and results come out in the same order. Every
// signal belongs to the core's clock, and is there for one cycle unless it is called a level.
//
//   room     from the engines   level: a request may begin
//   write    to the engines     its words, in any order and at any pace; a word not written is 0
//   commit   to the engines     its command, with the last word or after it
//   outcome  from the engines   level: the oldest request has ended, and how
//   read     to the engines     asks for a word of that result, as often as one a cycle
//   word     from the engines   that word, ReadLatency cycles later
//   pop      to the engines     drops that result, with the last read or after it
//
// `room` may be relied on from the second cycle after a commit, and `outcome` from the second after
// a pop. Once high, they stay so until then, or until a cancel.
package kln_stream_pkg;
  import kln_config_pkg::*;

  localparam int ReadLatency = 6;

  // Word 0 is the least significant.
  typedef logic [(Words > 1 ? $clog2(Words) : 1)-1:0] word_index_t;

  // The numbers of a request. No command has both Q and a blinding factor, so they share a place.
  typedef enum logic [2:0] {
    FieldPx        = 3'd0,
    FieldPy        = 3'd1,
    FieldQxOrBlind = 3'd2,
    FieldQy        = 3'd3,
    FieldU         = 3'd4,
    FieldV         = 3'd5
  } field_e;

  // The engines ignore the bits of an operand from M on, and those of a scalar from ScalarBits on.
  typedef struct packed {
    logic        valid;
    field_e      field;
    word_index_t index;
    logic [31:0] word;
  } write_t;

  // A request that has begun must be committed, since only that gets its words wiped. If the front
  // end has found fault with it, it sets `refused`: then no scalar acts, and it ends in ErrorRange.
  typedef struct packed {
    logic       valid;
    logic [3:0] command;  // a command_e of this build
    logic       refused;
  } commit_t;

  typedef struct packed {
    logic        element;  // 0 for x, 1 for y
    word_index_t index;
  } read_t;

  // The words are a point only without an error and without `infinity`. They must not leave the
  // core otherwise.
  typedef struct packed {
    logic       valid;
    logic [2:0] error;     // an error_e, up to ErrorFault
    logic       infinity;
  } outcome_t;

  typedef struct packed {
    logic    cancel;  // an abort: drop and wipe everything, a request that has only begun too
    write_t  write;
    commit_t commit;
    read_t   read;    // taken in every cycle
    logic    pop;
  } to_engines_t;

  // After a reset or a cancel, all levels are low from the next cycle until everything is wiped.
  typedef struct packed {
    logic        idle;       // level: nothing that was committed is left, and all of it is wiped
    logic        room;
    logic        rom_empty;  // level: synthesis has lost the programs, so there is never room
    outcome_t    outcome;
    logic [31:0] word;
  } from_engines_t;
endpackage
