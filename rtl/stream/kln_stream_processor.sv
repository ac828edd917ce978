// Carries each operation down the pipeline, and gives each stage of the datapath its part of it.
// The stages are numbered by the cycles since the operation was issued.
module kln_stream_processor
  import kln_config_pkg::Words;
  import kln_field_pkg::Depth;
  import kln_field_pkg::M;
  import kln_stream_code_pkg::*;
  import kln_stream_pkg::*;
  import kln_turn_pkg::*;
(
    input logic    clk_i,
    input logic    flushing_i,
    input issued_t issued_i,

    output owner_t       asking_o,
    input  step_t  [1:0] steps_i,   // a cycle later

    output operand_address_t        operand_address_o,
    input  logic             [31:0] operand_word_i,     // a cycle later

    output result_write_t result_o,
    output outcome_t      ending_o
);
  // An operand arrives a word a cycle, so on a wide field the rest must wait for it.
  localparam int Ask = Words > Depth + 4 ? Words - Depth - 4 : 0;
  localparam int Decode = Ask + 3;
  localparam int Read = Decode + 1;
  localparam int Factors = Read + 2;
  localparam int Product = Factors + Depth;
  localparam int Sum = Product + 1;
  localparam int Squared = Sum + Squarers;
  localparam int Write = Squared + 1;
  localparam int Fetch = Product - Words - 2;

  // Synthesis keeps only the bits that a later stage uses.
  /* verilator lint_off UNUSEDSIGNAL */
  issued_t [Write:0] stages;
  operation_t decoded;
  /* verilator lint_on UNUSEDSIGNAL */
  issued_t [Write:1] stages_q;

  assign stages  = {stages_q, issued_i};
  assign decoded = stages[Decode].operation;
  always_ff @(posedge clk_i) stages_q <= stages[Write-1:0];

  // ---- What a secret chooses: the entry, its sign, the number of squarings, and a mask

  step_t [1:0] steps_q;
  step_t step_q;
  logic refused, flag, acts_q;
  logic [1:0] flag_q;

  assign asking_o = stages[Ask].owner;

  always_ff @(posedge clk_i) begin
    steps_q <= steps_i;
    acts_q  <= stages[Ask+1].owner.active && !refused;
    step_q  <= acts_q ? steps_q[stages[Ask+2].owner.scalar] : '0;
    flag_q  <= {flag_q[0], flag};
  end

  logic [RegisterBits-1:0] b, b_q;
  logic [Factors:Read] b_adds_q;
  logic [GapBits-1:0] squarings_q;
  logic [Squared-1:Read+1][Squarers-1:0] squarers_q;

  always_comb begin
    case (decoded.choice)
      ChoiceIfFlag: b = flag_q[1] ? decoded.b : ZeroRegister;
      ChoiceUnlessFlag: b = flag_q[1] ? ZeroRegister : decoded.b;
      ChoiceEntryOrZero: b = step_q.adds ? decoded.b + RegisterBits'(step_q.entry) : ZeroRegister;
      ChoiceEntryOrOne: b = step_q.adds ? decoded.b + RegisterBits'(step_q.entry) : OneRegister;
      default: b = decoded.b;
    endcase
  end

  always_ff @(posedge clk_i) begin
    b_q <= b;
    b_adds_q <= {
      b_adds_q[Factors-1:Read],
      decoded.b_adds == AddsAlways || (decoded.b_adds == AddsIfNegative && step_q.negative)
    };
    squarings_q <= decoded.squarings + (decoded.by_gap ? step_q.gap : '0);
    squarers_q <= {squarers_q[Squared-2:Read+1], SquarerChoices[squarings_q]};
  end

  // ---- The datapath. Each control that reaches every bit comes straight from a register.

  logic [Squarers-1:0] squares;
  logic [M-1:0] operand, sum;
  logic fetches_q, drops_product_q, blanks_q, writes_q;

  for (genvar i = 0; i < Squarers; i++) begin : gen_squares
    assign squares[i] = squarers_q[Sum+i][i];
  end

  always_ff @(posedge clk_i) begin
    fetches_q <= stages[Product-1].operation.transfer == TransferFetch &&
        stages[Product-1].owner.active;
    drops_product_q <= !stages[Product-2].operation.accumulate;
    blanks_q <= stages[Squared-1].operation.data != DataValue;
    writes_q <= stages[Write-1].operation.data != DataNone;
  end

  kln_stream_datapath u_datapath (
      .clk_i,
      .a_address_i    ({stages[Read].owner.turn, stages[Read].operation.a}),
      .b_address_i    ({stages[Read].owner.turn, b_q}),
      .a_adds_i       (stages[Factors].operation.a_adds),
      .b_adds_i       (b_adds_q[Factors]),
      .drops_product_i(drops_product_q),
      .fetches_i      (fetches_q),
      .operand_i      (operand),
      .sum_o          (sum),
      .squares_i      (squares),
      .blanks_i       (blanks_q),
      .writes_one_i   (stages[Squared].operation.data == DataOne),
      .writes_i       (writes_q),
      .write_address_i({stages[Write].owner.turn, stages[Write].operation.w})
  );

  kln_stream_transfer u_transfer (
      .clk_i,
      .flushing_i,
      .fetch_i  (stages[Fetch]),
      .operand_address_o,
      .operand_word_i,
      .operand_o(operand),
      .store_i  (stages[Sum-1]),
      .sum_i    (sum),
      .result_o
  );

  kln_stream_verdicts u_verdicts (
      .clk_i,
      .sum_i    (sum),
      .test_i   (stages[Sum+1].operation.test),
      .verdict_i(stages[Sum+1].operation.verdict),
      .judged_i (stages[Sum+2].owner),
      .asking_i (stages[Ask+1].owner.turn),
      .refused_o(refused),
      .flag_o   (flag),
      .ending_o
  );
endmodule
