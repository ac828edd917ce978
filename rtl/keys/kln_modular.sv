// Inverts and multiplies modulo n, in a fixed number of steps. keys/modular.py in the microcode
// explains the step, and how the program uses it.
//
// A step depends only on the lowest bits of the numbers, so no carry has to cross them in one cycle.
//   Systolic   Each word has a kln_divstep, and runs a cycle behind the word below. A step starts in
//              every cycle.
//   otherwise  The words circle through one kln_divstep, so a step takes a cycle for each.
module kln_modular
  import kln_divstep_pkg::*;
  import kln_key_pkg::InvertSteps;
  import kln_key_pkg::MultiplySteps;
  import kln_key_pkg::NumberWords;
  import kln_key_pkg::Order;
  import kln_key_pkg::Systolic;
(
    input logic clk_i,
    input logic clear_i,

    // Numbers shift in and out with their lowest word first.
    input logic [ 3:0] put_i,  // into f, g, d or e, from the top bit down
    input logic [31:0] word_i,

    input  logic invert_i,
    input  logic multiply_i,
    output logic busy_o,

    input  logic        take_i,  // from e
    output logic [31:0] word_o   // zero unless it is taken
);
  localparam int Top = NumberWords - 1;
  localparam int CountBits = $clog2(InvertSteps + MultiplySteps) + 1;

  limb_t [Top:0] limbs_q;
  limb_t [Top:0] stepped;  // what each word becomes, if its bit of `steps` is set
  logic [Top:0] steps;

  // ---- Planning a step, in the cycle before it starts

  logic [CountBits-1:0] left_q;  // steps after the next one; negative if there is none
  logic [CountBits-1:0] zeta_q;  // -(delta + 1/2), so it is negative if delta is positive
  logic inverting_q, may_plan, odd;
  limb_t lowest;  // as that step will find it
  plan_t plan;
  carries_t first_carries;

  assign lowest = steps[0] ? stepped[0] : limbs_q[0];
  assign odd = lowest.g[1];

  // A difference is a sum with the complement, and 1.
  assign first_carries = {plan.swap, 1'b0, plan.add_d && plan.subtract_d};

  // A multiplication ends with a step that only halves.
  always_comb begin
    plan.valid = may_plan && !left_q[CountBits-1];
    plan.swap = inverting_q && odd && zeta_q[CountBits-1];
    plan.add_f = inverting_q && odd;
    plan.add_d = odd;
    plan.subtract_d = inverting_q ? zeta_q[CountBits-1] : lowest.f[1];
    plan.add_n = (lowest.e[1] ^ (odd && lowest.d[0])) && (inverting_q || left_q != '0);
  end

  always_ff @(posedge clk_i) begin
    if (clear_i) begin
      {left_q, zeta_q} <= '1;
      {inverting_q, busy_o} <= '0;
    end else if (invert_i || multiply_i) begin
      left_q <= invert_i ? CountBits'(InvertSteps - 1) : CountBits'(MultiplySteps);
      zeta_q <= '1;
      {inverting_q, busy_o} <= {invert_i, 1'b1};
    end else begin
      if (plan.valid) begin
        left_q <= left_q - 1'b1;
        zeta_q <= plan.swap ? ~(zeta_q + 1'b1) : zeta_q - 1'b1;  // -2 - zeta, chosen last
      end
      busy_o <= !left_q[CountBits-1] || steps != '0;
    end
  end

  // ---- Carrying it out

  if (Systolic) begin : gen_systolic
    plan_t [Top:0] plans_q;
    carries_t [Top:0] carries_q, carries;
    logic [Top:0][1:0] lowest_bits, above;

    for (genvar i = 0; i <= Top; i++) begin : gen_word
      // The word above is a step behind, so the bits that shift down from it are just being found.
      if (i == Top) begin : gen_signs
        assign above[i] = {limbs_q[i].g[31], limbs_q[i].e[31]};
      end else begin : gen_bits
        assign above[i] = steps[i+1] ? lowest_bits[i+1] : {limbs_q[i+1].g[0], limbs_q[i+1].e[0]};
      end
      assign steps[i] = plans_q[i].valid;

      kln_divstep u_step (
          .limb_i   (limbs_q[i]),
          .above_i  (above[i]),
          .n_i      (Order[32*i+:32]),
          .plan_i   (plans_q[i]),
          .carries_i(carries_q[i]),
          .limb_o   (stepped[i]),
          .lowest_o (lowest_bits[i]),
          .carries_o(carries[i])
      );
    end

    assign may_plan = 1'b1;

    always_ff @(posedge clk_i) begin
      if (clear_i) {plans_q, carries_q} <= '0;
      else {plans_q, carries_q} <= {plans_q[Top-1:0], plan, carries[Top-1:0], first_carries};
    end

    logic unused_ends;
    assign unused_ends = ^{lowest_bits[0], carries[Top]};
  end else begin : gen_circling
    plan_t plan_q;
    carries_t carries_q, carries;
    logic [Top:0] turn_q;  // one-hot: which word of the numbers is in limbs_q[0]
    logic [31:0] n_q, next_n;
    logic [1:0] above, unused_lowest;

    assign above = turn_q[Top] ? {limbs_q[0].g[31], limbs_q[0].e[31]} :
        {limbs_q[1].g[0], limbs_q[1].e[0]};
    assign steps = {NumberWords{plan_q.valid}};
    assign stepped[Top-1:0] = limbs_q[Top:1];
    assign may_plan = !plan_q.valid || turn_q[Top];

    kln_divstep u_step (
        .limb_i   (limbs_q[0]),
        .above_i  (above),
        .n_i      (n_q),
        .plan_i   (plan_q),
        .carries_i(carries_q),
        .limb_o   (stepped[Top]),
        .lowest_o (unused_lowest),
        .carries_o(carries)
    );

    always_comb begin
      next_n = '0;
      for (int i = 0; i < Top; i++) if (turn_q[i]) next_n |= Order[32*(i+1)+:32];
    end

    always_ff @(posedge clk_i) begin
      if (clear_i) {plan_q, carries_q, turn_q, n_q} <= '0;
      else if (may_plan)
        {plan_q, carries_q, turn_q, n_q} <= {plan, first_carries, NumberWords'(1), Order[31:0]};
      else {carries_q, turn_q, n_q} <= {carries, turn_q << 1, next_n};
    end
  end

  // ---- The numbers

  limb_t [Top:0] shifted;
  logic  [  3:0] shifts;

  assign shifted = {{3{word_i}}, put_i[0] ? word_i : 32'd0, limbs_q[Top:1]};
  assign shifts  = {put_i[3:1], put_i[0] || take_i};

  always_ff @(posedge clk_i) begin
    for (int i = 0; i <= Top; i++) begin
      for (int number = 0; number < 4; number++) begin
        if (clear_i) limbs_q[i][32*number+:32] <= '0;
        else if (steps[i]) limbs_q[i][32*number+:32] <= stepped[i][32*number+:32];
        else if (shifts[number]) limbs_q[i][32*number+:32] <= shifted[i][32*number+:32];
      end
    end
  end

  assign word_o = take_i ? limbs_q[0].e : '0;

  logic unused_bits;
  assign unused_bits = ^lowest;
endmodule
