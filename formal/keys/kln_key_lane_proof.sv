// After a flush, the key unit's lane wipes every scalar, operand and result, from any state and under
// any engine. It is busy until then, and until the engine is idle; and no longer than that.
// kln_key_erasure_proof shows that each command ends with a flush, after which the lane is left alone.
module kln_key_lane_proof
  import kln_engine_pkg::*;
  import kln_key_pkg::address_t;
  import kln_layout_pkg::*;
(
    input logic clk_i,
    input logic flush_i,

    input from_engine_t        engine_i,
    input logic                put_i,
    input address_t            address_i,
    input logic         [31:0] word_i,
    input logic                submit_i,
    input logic                read_i,
    input logic                collect_i
);
  localparam int Walk = 2 ** (WordBits + (WideOperands ? 1 : 3));  // steps to wipe a slot
  localparam int Wiping = Slots * (Walk + 2);
  localparam int Patience = Wiping + 4;  // by then the memories' outputs have followed

  logic started_q = 1'b0;
  logic flush, busy, engine_was_idle_q;
  logic [6:0] since_q;
  from_engine_t engine;
  address_t address;
  logic late;  // the program's last access may come with the flush

`ifdef COVER
  assign {flush, late, address} = {!started_q, 1'b0, address_t'(0)};

  always_comb begin
    engine = '0;
    engine.idle = 1'b1;
  end
`else
  assign flush = flush_i || !started_q;
  assign {engine, late, address} = {engine_i, flush, address_i};
`endif

  always_ff @(posedge clk_i) begin
    {started_q, engine_was_idle_q} <= {1'b1, engine.idle};
    since_q <= flush ? '0 : since_q + 7'(since_q < Patience);
  end

  kln_key_lane dut (
      .clk_i,
      .flush_i       (flush),
      .abort_i       (1'b0),
      .busy_o        (busy),
      .engine_o      (),
      .engine_i      (engine),
      .put_i         (put_i && late),
      .put_address_i (address),
      .word_i        (late ? word_i : '0),
      .stalled_o     (),
      .submit_i      (submit_i && late),
      .command_i     (late ? word_i[3:0] : '0),
      .outcome_o     (),
      .read_i        (read_i && late),
      .read_address_i(address),
      .word_o        (),
      .collect_i     (collect_i && late)
  );

  kln_erased u_erased (.check_i(started_q && since_q == Patience));

  `define LANE dut.u_lane
  `define WIPER dut.u_lane.u_wiper

  // ---- Each word is zero from two cycles after the step of the walk that names it.

  for (genvar slot = 0; slot < Slots; slot++) begin : gen_slot
    logic [Walk-1:0] due, due_q, wiped;

    always_comb begin
      due = `WIPER.walking_q && `WIPER.slot_q == slot ? '1 << `WIPER.step_q : '0;
      if (`WIPER.marked_q[slot] || !started_q) due = '1;
    end

    always_ff @(posedge clk_i) due_q <= due;
    assign wiped = ~(due | due_q);

    for (genvar step = 0; step < Walk; step++) begin : gen_step
      localparam int Row = step >> WordBits;
      localparam int Word = step % 2 ** WordBits;

      logic [31:0] scalar, operand, result;
      assign scalar = Row < 2 ? `LANE.u_scalars.u_ram.words[2**(WordBits+1)*slot+step] : '0;

      if (WideOperands) begin : gen_wide  // a toy curve has one word in a row
        assign operand = `LANE.gen_wide.u_store.gen_operand[0].u_ram.words[8*slot+2*Word+Row];
        assign result  = `LANE.gen_wide.u_store.gen_result[0].u_ram.words[2*slot+Row];
      end else begin : gen_serial  // the other two rows of the results have the cycle counts
        assign operand = `LANE.gen_serial.u_store.u_operands.words[Walk*slot+step];
        assign result  = Row < 2 ? `LANE.gen_serial.u_store.u_results.words[Walk/2*slot+step] : '0;
      end

      always_comb if (wiped[step]) assert ({scalar, operand, result} == '0);
    end
  end

  // ---- The walks end in time.

  logic [7:0] left;  // cycles

  always_comb begin
    left = 8'($countones(`WIPER.marked_q) * (Walk + 2));
    if (`WIPER.walking_q) left += 8'(Walk) - 8'(`WIPER.step_q);
    else if (`WIPER.marked_q[`WIPER.slot_q]) left -= 8'd1;

    if (started_q) begin
      if (left != '0) assert (left + since_q <= Wiping && `LANE.wiping && busy);
      if (!busy) assert (engine_was_idle_q);
      if (since_q == Patience) assert (busy != engine_was_idle_q);

      // What makes it inductive.
      assert (since_q <= Patience);
      assert (`WIPER.walking_q || `WIPER.step_q == '0);
      assert ({`LANE.u_scalars.offered_q, `LANE.u_scalars.fetched_q} == '0);
      assert ({`LANE.running, `LANE.finish, `LANE.good} == '0);
      assert ({`LANE.u_ring.unstreamed_q, `LANE.u_ring.unstarted_q, `LANE.u_ring.done_q} == '0);
    end
  end

  if (!WideOperands) begin : gen_serial
    always_comb if (started_q) assert (`LANE.gen_serial.u_store.idle);
  end

  always_comb cover (since_q == Patience && !busy);

  `undef LANE
  `undef WIPER
endmodule
