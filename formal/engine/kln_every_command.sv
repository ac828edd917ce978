// The stimulus that reaches kln_sequencer_proof's covers: one command after another.
module kln_every_command
  import kln_config_pkg::*;
  import kln_engine_proof_pkg::*;
(
    input  logic      clk_i,
    input  logic      start_i,
    output stimulus_t stimulus_o
);
  logic [3:0] command_q = CommandLadder;
  always_ff @(posedge clk_i) if (start_i) command_q <= command_q + 1'b1;

  // Fixed windows come so slowly that some are late.
  logic [5:0] cycle_q = '0;
  logic offers;
  always_ff @(posedge clk_i) cycle_q <= cycle_q + 1'b1;
  assign offers = !kln_microcode_pkg::TableFirst || cycle_q[2:0] == 0;

  assign stimulus_o = '{
          queue: '{
              scalar: '{valid: 1'b1, mode: ScalarModeBits, word: '0},
              request: '{valid: 1'b1, tag: '0, command: command_q},
              default: '0
          },
          pace: {offers, 2'b10},
          term: '{last: !kln_microcode_pkg::TableFirst || cycle_q == 0, default: '0},
          default: '0
      };
endmodule
