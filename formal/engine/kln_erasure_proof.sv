// Once the engine has been idle for Settle cycles, everything outside the register file is zero,
// whatever program ran and wherever it was cut short. exemptions.py lists the exceptions.
module kln_erasure_proof
  import kln_engine_proof_pkg::*;
  import kln_microcode_pkg::*;
  import kln_proof_pkg::*;
(
    input logic         clk_i,
    input stimulus_t    stimulus_i,
    input instruction_t word_i
);
  logic started, used_q = 1'b0;
  logic [Settle-1:0] idle_q = '0;

  kln_free_engine u (
      .clk_i,
      .stimulus_i,
      .started_o        (started),
      .asks_for_term_o  (),
      .takes_last_term_o(),
      .converter_busy_o ()
  );
  assign u.dut.u_sequencer.u_rom.choice = word_i;

  if (kln_config_pkg::Hardened) begin : gen_hardened
    assign u.dut.gen_hardened.u_checks.u_sequencer.u_rom.choice = word_i;
    assign u.dut.gen_hardened.u_masks.u_generator.choice = stimulus_i.entropy;

    // If the two sequencers fell out of step, the idle engine would hold a fault. The solver does
    // not find that lemma by itself.
    always_comb if (started) assert (u.dut.offered == u.dut.gen_hardened.u_checks.second_issue);
  end

  kln_erased u_erased (.check_i(&idle_q && u.dut.queue_o.idle));

  always_ff @(posedge clk_i) begin
    idle_q <= {idle_q[Settle-2:0], started && u.dut.queue_o.idle};
    if (started && u.dut.accepting_q && u.dut.element.valid && u.dut.element.value != '0)
      used_q <= 1'b1;
  end

  always_comb cover (used_q && &idle_q && u.dut.queue_o.idle);
endmodule
