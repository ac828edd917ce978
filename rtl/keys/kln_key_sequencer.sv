// Steps through the key unit's program, one instruction at a time.
//
// A jump needs four cycles if it is taken and two if not, and any other control three. By then each
// condition shows what the instruction before has done. A move needs its words and four more.
module kln_key_sequencer
  import kln_key_pkg::*;
(
    input logic clk_i,
    input logic flush_i,

    input  logic start_i,
    output logic running_o,
    output logic rom_empty_o,

    input logic [ 3:0] code_i,
    input logic [31:0] conditions_i,

    output move_t move_o,
    output logic  moving_o,  // until the last word has been asked for
    input  logic  issued_i,  // in that cycle
    input  logic  moved_i,   // the last word is written in the next cycle

    // Both pulses come while control_o is still that of their instruction.
    output control_t       control_o,
    output logic     [7:0] act_o,
    output logic           finish_o
);
  typedef enum logic [2:0] {
    Idle,
    Fetch,    // the ROM reads the word at pc_q
    Load,
    Execute,
    Drain     // a move's words are on their way
  } state_e;

  state_e state_q;
  pc_t pc_q, destination;
  pc_t [StackDepth-1:0] stack_q;
  instruction_t fetched, instruction_q;
  logic empty;
  logic jumps_q;  // in the cycle after a jump, which keeps the conditions away from pc_q

  kln_key_program_rom u_rom (
      .clk_i,
      .read_i   (1'b1),
      .address_i(pc_q),
      .empty_o  (empty),
      .word_o   (fetched)
  );

  // pc_q may start anywhere, so the ROM's mark counts from the second cycle after a flush.
  logic empty_counts_q;

  always_ff @(posedge clk_i) begin
    empty_counts_q <= !flush_i;
    rom_empty_o <= !flush_i && empty_counts_q && empty;
  end

  assign running_o = state_q != Idle;
  assign moving_o = state_q == Execute && instruction_q.op == OpMove;
  assign move_o = instruction_q.fields;
  assign control_o = instruction_q.fields[$bits(control_t)-1:0];
  assign destination = pc_t'(control_o.destination);

  always_ff @(posedge clk_i) begin
    {act_o, finish_o, jumps_q} <= '0;
    if (flush_i) begin
      state_q <= Idle;
      {pc_q, stack_q, instruction_q} <= '0;
    end else begin
      case (state_q)
        Idle: begin
          {pc_q, stack_q, instruction_q} <= '0;
          if (start_i) state_q <= Fetch;
        end
        Fetch:   state_q <= Load;
        Load: begin
          instruction_q <= fetched;
          pc_q <= jumps_q ? destination : pc_q + 1'b1;
          state_q <= jumps_q ? Fetch : Execute;
        end
        Execute: begin
          state_q <= Fetch;
          case (op_e'(instruction_q.op))
            OpMove: state_q <= issued_i ? Drain : Execute;
            OpAct: act_o[control_o.action] <= 1'b1;
            OpJump: begin
              jumps_q <= conditions_i[control_o.condition] != control_o.negated;
              state_q <= Load;
            end
            OpCall: {stack_q, pc_q} <= {stack_q[StackDepth-2:0], pc_q, destination};
            OpReturn: {stack_q, pc_q} <= {pc_t'(0), stack_q};
            OpDispatch: pc_q <= destination + pc_t'(code_i);
            default: begin
              finish_o <= 1'b1;
              state_q  <= Idle;
            end
          endcase
        end
        Drain:   if (moved_i) state_q <= Load;
        default: state_q <= Idle;
      endcase
    end
  end
endmodule
