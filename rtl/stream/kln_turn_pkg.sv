// What the parts of one stream engine say to each other. docs/integrating/stream.md describes it.
//
// A request has a place in the engine's stores from its first word until it has been wiped. While
// it runs it also has a turn: a set of registers, and every eighth run of each bundle of operations.
package kln_turn_pkg;
  import kln_stream_code_pkg::*;
  import kln_stream_pkg::*;

  localparam int PlaceBits = $clog2(Places);
  localparam int TurnBits = $clog2(Turns);

  typedef logic [PlaceBits-1:0] place_t;
  typedef logic [PlaceBits:0] place_count_t;  // the top bit tells a full ring from an empty one
  typedef logic [TurnBits-1:0] turn_t;
  typedef logic [TermIndexBits-1:0] term_index_t;

  // After a flush every count stands here but that of the wiped places, so all of them get wiped.
  localparam place_count_t FlushedCount = place_count_t'(Places);

  // The wiper names one row of a place in every store at once.
  localparam int OperandRowBits = 2 + $bits(word_index_t);
  localparam int RowBits = OperandRowBits > TermIndexBits ? OperandRowBits : TermIndexBits;

  typedef struct packed {
    logic               valid;
    place_t             place;
    logic [RowBits-1:0] row;
  } wipe_t;

  // A term as Horner's rule takes it: add the entry, then square `gap` times. All zero is empty.
  typedef struct packed {
    logic                 adds;
    logic                 negative;
    logic [EntryBits-1:0] entry;
    logic [GapBits-1:0]   gap;
  } step_t;

  // Up to Turns requests with one command, in consecutive places.
  typedef struct packed {
    logic [3:0]       command;
    place_t           first;
    logic [Turns-1:0] present;  // the turn has a request
    logic [Turns-1:0] active;   // and the front end has not refused it
  } round_t;

  // Whose operation it is. This travels down the pipeline beside the operation.
  typedef struct packed {
    turn_t       turn;
    place_t      place;
    logic        present;
    logic        active;
    logic        ends;     // the turn's last operation in this round
    logic        scalar;
    term_index_t term;
  } owner_t;

  typedef struct packed {
    owner_t     owner;
    operation_t operation;
  } issued_t;

  typedef struct packed {
    place_t      place;
    logic [1:0]  operand;
    word_index_t index;
  } operand_address_t;

  typedef struct packed {
    logic        valid;
    place_t      place;
    read_t       where;
    logic [31:0] word;   // zero unless valid
  } result_write_t;
endpackage
