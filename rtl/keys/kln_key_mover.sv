// Carries out a move, a word in a cycle, and holds the working memory. A word passes five stages:
//
//   0  read_o  the memories get its address
//   1  take_o  they answer; a part without addresses gives its next word
//   2          the sources are joined, each being zero unless it was asked; the lane answers
//   3          the word is combined with that of the second number
//   4  put_o   it goes to its target
module kln_key_mover
  import kln_key_pkg::*;
(
    input  logic clk_i,
    input  logic clear_i,
    output logic wiping_o,

    input  move_t move_i,    // stays until the cycle after moved_o
    input  logic  moving_i,
    output logic  issued_o,  // the last word is in stage 0
    output logic  moved_o,   // the last word is in stage 3

    input logic scalar_valid_i,  // the only source for which a move may have to wait

    // Each strobe has a bit for each unit_e.
    output logic     [15:0] read_o,
    output address_t        read_address_o,
    output logic     [15:0] take_o,
    input  logic     [31:0] taken_i,
    input  logic     [31:0] slot_word_i,
    input  logic     [31:0] lane_word_i,
    output logic     [15:0] put_o,
    output address_t        put_address_o,
    output logic     [31:0] word_o,          // zero unless a bit of put_o is set

    // Of the last move's result.
    output logic negative_o,
    output logic zero_o
);
  localparam int WorkBits = $clog2(WorkWords);

  typedef logic [$bits(move_i.last)-1:0] count_t;

  function automatic address_t moved_on(address_t first, count_t count, logic descending);
    return descending ? first - address_t'(count) : first + address_t'(count);
  endfunction

  // ---- Which stages hold a word, and where it comes from and goes to

  logic [4:1] valid_q, last_q;
  count_t read_count_q, put_count_q;
  address_t other_address;
  logic issue, from_queue, other_is_work_q, other_is_constant_q;

  assign from_queue = move_i.source == UnitScalar || move_i.source == UnitCommand;
  assign issue = moving_i && (!from_queue || (scalar_valid_i && !valid_q[1]));
  assign issued_o = issue && read_count_q == move_i.last;
  assign moved_o = last_q[3];
  assign read_o = 16'(issue) << move_i.source;
  assign read_address_o = moved_on(move_i.source_address, read_count_q, move_i.descending);
  assign other_address = moved_on(move_i.other_address, read_count_q, move_i.descending);

  always_ff @(posedge clk_i) begin
    if (clear_i) begin
      {valid_q, last_q, read_count_q, put_count_q}   <= '0;
      {take_o, other_is_work_q, other_is_constant_q} <= '0;
    end else begin
      valid_q <= {valid_q[3:1], issue};
      last_q  <= {last_q[3:1], issued_o};
      if (issue) read_count_q <= issued_o ? '0 : read_count_q + 1'b1;
      if (valid_q[3]) put_count_q <= last_q[3] ? '0 : put_count_q + 1'b1;
      take_o <= read_o;
      other_is_work_q <= issue && 4'(move_i.other) == UnitWork;
      other_is_constant_q <= issue && 4'(move_i.other) == UnitConstant;
    end
  end

  // A wipe puts zeros at every address of the working memory, from the top down.
  always_ff @(posedge clk_i) begin
    if (clear_i) begin
      wiping_o <= 1'b1;
      put_o <= 16'd1 << UnitWork;
      put_address_o <= address_t'(WorkWords - 1);
    end else if (wiping_o) begin
      wiping_o <= put_address_o != '0;
      put_address_o <= put_address_o - 1'b1;
      if (put_address_o == '0) put_o <= '0;
    end else begin
      put_o <= 16'(valid_q[3]) << move_i.target;
      put_address_o <= moved_on(move_i.target_address, put_count_q, move_i.descending);
    end
  end

  // ---- The working memory, once for each of the two numbers, and the constants

  logic [1:0][31:0] work_word;
  logic [31:0] constant_word;

  for (genvar i = 0; i < 2; i++) begin : gen_work
    kln_ram #(
        .Depth  (WorkWords),
        .Strobes(1)
    ) u_ram (
        .clk_i,
        .write_strobe_i (put_o[UnitWork]),
        .write_address_i(put_address_o[WorkBits-1:0]),
        .write_data_i   (word_o),
        .read_address_i (i == 0 ? read_address_o[WorkBits-1:0] : other_address[WorkBits-1:0]),
        .read_data_o    (work_word[i])
    );
  end

  kln_key_constant_rom u_constants (
      .clk_i,
      .read_i   (1'b1),
      .address_i(other_address[ConstantBits-1:0]),
      .word_o   (constant_word)
  );

  // ---- The words. A block RAM's output is slow, so each meets a register after one gate.

  logic [31:0] stored_q, taken_q, other_q, a_q, b_q, previous_q, combined;
  logic [32:0] sum;
  logic carry_q;  // or the borrow
  logic subtracts, nonzero_q;
  alu_e alu;

  assign alu = alu_e'(move_i.alu);
  assign subtracts = alu == AluSubtract;
  assign sum = 33'(a_q) + 33'(b_q) + 33'({carry_q != subtracts});

  always_comb begin
    case (alu)
      AluXor: combined = a_q ^ b_q;
      AluAnd: combined = a_q & b_q;
      AluShiftByte: combined = {a_q[23:0], previous_q[31:24]};
      AluShiftSpare: combined = 32'({previous_q, a_q} >> SpareBits);
      default: combined = sum[31:0];
    endcase
  end

  always_ff @(posedge clk_i) begin
    stored_q <= take_o[UnitWork] ? work_word[0] : take_o[UnitSlot] ? slot_word_i : '0;
    taken_q <= taken_i;
    other_q <= other_is_work_q ? work_word[1] : other_is_constant_q ? constant_word : '0;

    a_q <= stored_q | taken_q | lane_word_i;
    b_q <= alu == AluAddIfNegative && !negative_o ? '0 : other_q ^ {32{subtracts}};

    previous_q <= a_q;
    carry_q <= valid_q[3] && alu != AluAddWords && sum[32] != subtracts;
    word_o <= valid_q[3] && !clear_i ? combined : '0;
  end

  always_ff @(posedge clk_i) begin
    if (clear_i) begin
      {negative_o, zero_o, nonzero_q} <= '0;
    end else begin
      nonzero_q <= !last_q[4] && (nonzero_q || word_o != '0);
      if (last_q[4]) {negative_o, zero_o} <= {word_o[31], !nonzero_q && word_o == '0};
    end
  end

  logic unused_bits;
  assign unused_bits = ^{other_address, valid_q[4], previous_q};
endmodule
