// Hands a program's loop one term for each pass, and keeps those that earlier passes still work on.
//
// A loop never stalls. In three cases it gets an empty term, which changes no bucket:
//   - the next term has not arrived yet;
//   - its a lies further on than one pass can square the point, so this pass only squares;
//   - it needs the bucket to which the term before is still being added.
module kln_term_issue
  import kln_converter_pkg::ABits;
  import kln_converter_pkg::term_t;
  import kln_fap_pkg::*;
  import kln_microcode_pkg::*;
(
    input logic clk_i,
    input logic clear_i,

    input logic open_i,
    input logic next_i,
    input logic spaced_i,
    input logic refused_i, // the point failed a check: the scalar must not touch it

    input  logic  valid_i,
    output logic  ready_o,
    input  term_t term_i,

    output logic                 waiting_o,  // a term is there to issue
    output issued_t [Stages-1:0] stages_o,
    output logic                 last_bit_o  // of a scalar that came as bits
);
  term_t head_q;  // with a as the gap that is left to sweep
  logic [ABits-1:0] position_q;
  logic open_q, too_far, collides, leaves;
  issued_t issued;

  assign ready_o  = open_q && !waiting_o;
  assign too_far  = MaxGap > 0 && int'(head_q.a) > MaxGap;
  assign collides = spaced_i && stages_o[0].valid && stages_o[0].b == AddressBits'(head_q.b);
  assign leaves   = waiting_o && !too_far && !collides;

  always_comb begin
    issued = '0;
    if (leaves) begin
      issued = '{
          valid: !head_q.empty,
          last: head_q.last,
          negative: head_q.negative,
          b: AddressBits'(head_q.b),
          gap: AmountBits'(head_q.a)
      };
    end else if (too_far) begin
      issued.gap = AmountBits'(MaxGap);
    end
    if (refused_i) issued = '{last: issued.last, default: '0};
  end

  always_ff @(posedge clk_i) begin
    if (open_i || clear_i) begin
      {head_q, position_q, waiting_o, stages_o, last_bit_o} <= '0;
      open_q <= !clear_i;
    end else begin
      if (next_i) begin
        stages_o   <= {stages_o[Stages-2:0], issued};
        last_bit_o <= last_bit_o ^ issued.negative;
      end
      if (valid_i && ready_o) begin
        head_q <= term_i;
        head_q.a <= term_i.a - position_q;
        position_q <= term_i.a;
        {waiting_o, open_q} <= {1'b1, !term_i.last};
      end else if (next_i) begin
        if (too_far) head_q.a <= head_q.a - ABits'(MaxGap);
        if (leaves) waiting_o <= 1'b0;
      end
    end
  end
endmodule
