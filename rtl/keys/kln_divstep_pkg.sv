// What kln_modular and kln_divstep share.
package kln_divstep_pkg;
  // One word of each of the four numbers. g and e are stored doubled: a step begins by halving them.
  typedef struct packed {logic [31:0] f, g, d, e;} limb_t;

  // What a step does. The lowest word decides it for all of them.
  typedef struct packed {
    logic valid;
    logic swap;        // f and d become g and e; f is then subtracted, not added
    logic add_f;
    logic add_d;
    logic subtract_d;  // in place of adding it
    logic add_n;
  } plan_t;

  // From one word to the next. e is a sum of three terms, so it has two.
  typedef struct packed {
    logic       g;
    logic [1:0] e;
  } carries_t;
endpackage
