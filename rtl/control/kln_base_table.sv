// The table for G, or one multiplier's share of it: a window of the scalar selects an affine point,
// and this gives one of its coordinates, four cycles after the lookup. Otherwise it gives zero.
//
// An entry is x and u = x^2 + y, and its negative is x and u + x. A row of the ROM has several
// entries side by side, so that the block RAMs' slow outputs go straight into registers. Those that
// the lookup does not want are reset, and the sum of them all is the answer.
//
// model/kleinian_model/base_windows.py explains the windows.
module kln_base_table
  import kln_base_pkg::*;
  import kln_config_pkg::*;
  import kln_microcode_pkg::*;
#(
    parameter int Share = 0  // which multiplier's windows
) (
    input logic clk_i,

    input logic                     lookup_i,
    input logic    [  StepBits-1:0] step_i,
    input column_e                  column_i,
    // The other multiplier's windows are not used here.
    /* verilator lint_off UNUSEDSIGNAL */
    input logic    [ScalarBits-1:0] scalar_i,
    /* verilator lint_on UNUSEDSIGNAL */

    output logic [M-1:0] entry_o
);
  localparam int NumberBits = $clog2(BaseAbreast << BaseRowBits);

  typedef struct packed {
    logic negative;
    logic [NumberBits-1:0] entry;
  } digit_t;

  digit_t digits[BaseSteps], digit;

  for (genvar step = 0; step < BaseSteps; step++) begin : gen_window
    localparam int Window = BaseSteps * Share + step;
    localparam int Place = BasePlaces[Window], Width = BaseWidths[Window];
    localparam int IndexBits = Place > 0 ? Width - 1 : Width;

    logic negative;
    logic [IndexBits-1:0] index;
    assign negative = Place > 0 && !scalar_i[Place+Width-1];
    assign index = scalar_i[Place+:IndexBits] ^ {IndexBits{negative}};
    assign digits[step] = '{negative, NumberBits'(BaseStarts[Window]) | NumberBits'(index)};
  end

  always_comb begin
    digit = '0;
    for (int step = 0; step < BaseSteps; step++) if (int'(step_i) == step) digit |= digits[step];
  end

  // ---- The first cycle finds the entry, the second reads its row, the third keeps the parts that
  // are wanted, and the fourth adds them.

  typedef struct packed {logic u, x;} parts_t;

  digit_t digit_q;
  column_e column_q;
  logic lookup_q;
  parts_t parts;
  parts_t [BaseAbreast-1:0] wanted_q;
  logic [2*BaseAbreast-1:0][M-1:0] row, kept_q;
  logic [M-1:0] sum;

  always_ff @(posedge clk_i) begin
    if (!lookup_i) {lookup_q, column_q, digit_q} <= '0;
    else {lookup_q, column_q, digit_q} <= {1'b1, column_i, digit};
  end

  if (Share == 0) begin : gen_first
    kln_base_rom u_rom (
        .clk_i,
        .read_i(1'b1),
        .address_i(digit_q.entry[BaseRowBits-1:0]),
        .word_o(row)
    );
  end else begin : gen_second
    kln_second_base_rom u_rom (
        .clk_i,
        .read_i(1'b1),
        .address_i(digit_q.entry[BaseRowBits-1:0]),
        .word_o(row)
    );
  end

  always_comb begin
    unique case (column_q)
      ColumnU: parts = '{u: 1'b1, x: digit_q.negative};
      ColumnV: parts = '{u: 1'b1, x: !digit_q.negative};
      default: parts = '{u: 1'b0, x: lookup_q};
    endcase

    sum = '0;
    for (int i = 0; i < 2 * BaseAbreast; i++) sum ^= kept_q[i];
  end

  always_ff @(posedge clk_i) begin
    for (int i = 0; i < BaseAbreast; i++) begin
      wanted_q[i]   <= int'(digit_q.entry) >> BaseRowBits == i ? parts : '0;
      kept_q[2*i]   <= wanted_q[i].x ? row[2*i] : '0;
      kept_q[2*i+1] <= wanted_q[i].u ? row[2*i+1] : '0;
    end
    entry_o <= sum;
  end
endmodule
