// Between the key slots' directory and those who use it.
package kln_key_slots_pkg;
  import kln_key_pkg::address_t;
  import kln_key_pkg::commit_e;
  import kln_layout_pkg::key_command_t;
  import kln_layout_pkg::Keys;
  import kln_layout_pkg::WordBits;
  import kln_queue_pkg::key_state_t;

  localparam int BankBits = $clog2(Keys + 1);
  localparam int PlaceBits = 2 + WordBits;  // a row, and a word in it
  localparam int Depth = (Keys + 1) * 2 ** PlaceBits;

  typedef struct packed {
    logic clear;  // wipes the spare
    key_command_t command;
    logic select_ephemeral;
    logic read;
    address_t read_address;
    address_t put_address;
    commit_e commit;
    logic refresh;  // the spare holds the selected slot's key in new shares
  } slot_order_t;

  typedef struct packed {
    key_state_t [Keys-1:0] states;
    key_state_t selected;
    logic wiping;
    logic [BankBits+PlaceBits-1:0] read_address;
    logic [BankBits+PlaceBits-1:0] write_address;
  } directory_t;
endpackage
