// Types that the field-arithmetic processor shares with its control.
package kln_fap_pkg;
  import kln_field_pkg::M;
  import kln_field_pkg::One;
  import kln_microcode_pkg::*;

  localparam int Sources = 2 ** $bits(source_e);
  localparam int WritePorts = Banks + (TableFirst ? 2 : 0);  // the table's come last

  // A term on its way through a loop.
  typedef struct packed {
    logic valid;
    logic last;
    logic negative;
    logic [AddressBits-1:0] b;
    logic [AmountBits-1:0] gap;  // its a, less that of the term before
  } issued_t;

  // A fixed window of a scalar. An empty one is all zero.
  typedef struct packed {
    logic valid;
    logic negative;
    logic [EntryBits-1:0] entry;
  } window_t;

  // In a hardened engine, these are added to the addresses of a secret request.
  typedef struct packed {
    window_t row;  // of the table of points
    logic [3:0] bank;  // of a register within its bank
  } address_masks_t;

  typedef struct packed {
    logic [Sources-1:0] select;  // one-hot, or none
    logic [AddressBits-1:0] address;
  } port_control_t;

  typedef struct packed {
    logic enable;
    logic product;
    logic sum;
    logic image;
    logic one;
    logic [AddressBits-1:0] address;
  } bank_control_t;

  typedef struct packed {
    logic load;
    logic add;
    logic [AmountBits-1:0] amount;
  } frobenius_control_t;

  typedef struct packed {
    table_e from;
    column_e column;
    window_t window;
  } lookup_control_t;

  // An instruction with its terms and conditions resolved.
  typedef struct packed {
    port_control_t [Ports-1:0] ports;
    bank_control_t [WritePorts-1:0] banks;
    frobenius_control_t [FrobeniusUnits-1:0] frobenius;
    logic load_factor;
    logic multiply;
    logic keep;
    logic accumulate;
    logic square;
    logic dense;
    logic link;
    lookup_control_t lookup;
  } control_t;

  // What a write port stores.
  /* verilator lint_off UNUSEDSIGNAL */
  function automatic logic [M-1:0] written(bank_control_t write, logic [M-1:0] product,
                                           logic [M-1:0] sum, logic [M-1:0] image);
    return product & {M{write.product}} | sum & {M{write.sum}} | image & {M{write.image}} |
        One & {M{write.one}};
  endfunction
  /* verilator lint_on UNUSEDSIGNAL */
endpackage
