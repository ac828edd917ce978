// Types that the field-arithmetic processor shares with its control.
package kln_fap_pkg;
  import kln_microcode_pkg::*;

  localparam int Sources = 2 ** $bits(source_e);

  // A term on its way through a loop.
  typedef struct packed {
    logic valid;
    logic last;
    logic negative;
    logic [AddressBits-1:0] b;
    logic [AmountBits-1:0] gap;  // its a, less that of the term before
  } issued_t;

  typedef struct packed {
    logic [Sources-1:0] select;  // one-hot, or none
    logic [AddressBits-1:0] address;
  } port_control_t;

  typedef struct packed {
    logic enable;
    logic product;
    logic sum;
    logic one;
    logic [AddressBits-1:0] address;
  } bank_control_t;

  typedef struct packed {
    logic load;
    logic add;
    logic [AmountBits-1:0] amount;
  } frobenius_control_t;

  // An instruction with its terms and conditions resolved.
  typedef struct packed {
    port_control_t [Ports-1:0] ports;
    bank_control_t [Banks-1:0] banks;
    frobenius_control_t [FrobeniusUnits-1:0] frobenius;
    logic load_factor;
    logic multiply;
    logic keep;
    logic accumulate;
    logic square;
  } control_t;
endpackage
