// One step of kln_modular, on one word of each number.
module kln_divstep
  import kln_divstep_pkg::*;
(
    input limb_t           limb_i,
    input logic     [ 1:0] above_i,   // the lowest bits of g and e in the next word, or their signs
    input logic     [31:0] n_i,
    input plan_t           plan_i,
    input carries_t        carries_i,

    output limb_t          limb_o,
    output logic     [1:0] lowest_o,  // of g and e in limb_o, but sooner, as they need no adder
    output carries_t       carries_o
);
  logic [31:0] g, e, f_term, d_term, n_term, saved, carried;
  logic [32:0] g_sum, e_sum;

  assign g = {above_i[1], limb_i.g[31:1]};
  assign e = {above_i[0], limb_i.e[31:1]};
  assign f_term = plan_i.add_f ? limb_i.f ^ {32{plan_i.swap}} : '0;
  assign d_term = plan_i.add_d ? limb_i.d ^ {32{plan_i.subtract_d}} : '0;
  assign n_term = plan_i.add_n ? n_i : '0;

  assign saved = e ^ d_term ^ n_term;
  assign carried = e & d_term | e & n_term | d_term & n_term;
  assign g_sum = 33'(g) + 33'(f_term) + 33'(carries_i.g);
  assign e_sum = 33'(saved) + 33'({carried[30:0], carries_i.e[0]}) + 33'(carries_i.e[1]);

  assign limb_o = {
    plan_i.swap ? g : limb_i.f, g_sum[31:0], plan_i.swap ? e : limb_i.d, e_sum[31:0]
  };
  assign lowest_o = {
    ^{limb_i.g[1], f_term[0], carries_i.g}, ^{limb_i.e[1], d_term[0], n_term[0], carries_i.e}
  };
  assign carries_o = {g_sum[32], e_sum[32], carried[31]};

  logic unused_bits;  // the word below takes these
  assign unused_bits = ^{limb_i.g[0], limb_i.e[0], plan_i.valid};
endmodule
