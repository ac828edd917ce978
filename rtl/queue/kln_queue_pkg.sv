// The queue's port, which knows no bus, and the types that the queue's parts share.
//
// A slot is the memory of one request. It is a table of rows, each a number in 32-bit words.
// kln_layout_pkg says which row is which.
package kln_queue_pkg;
  import kln_engine_pkg::kind_e;
  import kln_layout_pkg::*;

  // ---- The port. A user has one write or one read under way at a time.

  // Stores a word in the open slot. A write to RowCommand submits that slot instead.
  typedef struct packed {
    logic        valid;   // for one cycle
    logic [2:0]  row;
    logic [4:0]  word;
    logic [3:0]  strobe;  // a bit for each byte
    logic [31:0] data;
  } host_write_t;

  // Reads a word of the oldest result.
  typedef struct packed {
    logic       valid;  // for one cycle
    logic [1:0] row;
    logic [4:0] word;
  } host_read_t;

  typedef struct packed {
    host_write_t write;
    host_read_t  read;
    logic        collect;  // release the oldest result, and wipe it
    logic        cancel;   // an abort: drop and wipe every request and result
    logic        clear;    // forget the refusal
    logic        stray;    // the user has refused an access itself, which counts as ErrorAddress
  } to_queue_t;

  // How the oldest request ended. All zero until it has.
  typedef struct packed {
    logic       done;
    logic [3:0] error;  // an error_e
    kind_e      kind;   // KindNothing after an error
  } outcome_t;

  typedef struct packed {
    logic        write_done;  // stored or refused; a write may have to wait for a wipe
    logic        read_done;   // three cycles after the read
    logic [31:0] read_data;   // zero in every other cycle
    outcome_t    oldest;
    logic [3:0]  refusal;     // an error_e: why the first access since `clear` was refused
    logic [7:0]  pending;     // requests submitted and not yet collected
    logic        full;
    logic        busy;        // a request is running, or a wipe is under way
    logic        rom_empty;   // an engine has no programs; the refusal is ErrorFault, and stays
  } from_queue_t;

  // ---- What anyone may know of the key unit. All zero in a build without one.

  typedef struct packed {
    logic [3:0] uses;    // the flags of Use, in the model's key_commands.py
    logic       locked;
    logic [1:0] origin;  // an Origin; zero if the slot is empty
  } key_state_t;

  typedef struct packed {
    logic              entropy;  // the pool is full
    key_state_t [15:0] slots;
  } key_status_t;

  // ---- Inside the queue

  // A write that has passed its checks. At most one of its first three members is not zero,
  // except that a key command is both submitted and stored as a scalar.
  typedef struct packed {
    logic        submit;          // the command is in the low bits of data
    logic [3:0]  operand_strobe;
    logic [3:0]  scalar_strobe;
    logic [2:0]  row;
    word_index_t word;
    logic [31:0] data;
  } lane_write_t;

  // A word of a slot, to be read, written or wiped if valid is set.
  typedef struct packed {
    logic        valid;
    slot_t       slot;
    logic [2:0]  row;
    word_index_t word;
  } place_t;

  typedef struct packed {
    logic [3:0]  strobe;
    logic        wipe;    // the data is zero, and a store may clear more of the same row
    slot_t       slot;
    logic [2:0]  row;
    word_index_t word;
    logic [31:0] data;
  } slot_write_t;

  // One of the cycle counts that are kept with a result.
  typedef struct packed {
    logic        valid;
    slot_t       slot;
    logic [1:0]  index;
    logic [31:0] cycles;
  } record_t;

  function automatic slot_t next_slot(slot_t slot);
    return Slots == 1 || slot == slot_t'(Slots - 1) ? '0 : slot + 1'b1;
  endfunction
endpackage
