// What the engine's proofs share.
package kln_engine_proof_pkg;
  import kln_microcode_pkg::*;

  // What the world, and the abstract converter, do to the engine in a cycle.
  typedef struct packed {
    logic rst;
    kln_engine_pkg::to_engine_t queue;
    logic entropy_valid;
    logic [31:0] entropy;
    logic [2:0] pace;
    kln_converter_pkg::term_t term;
  } stimulus_t;

  // The word has no branch or spacing that looks at data, and leaves no open scalar behind.
  function automatic logic takes_fixed_time(instruction_t word, logic scalar_open);
    if (word.flow inside {FlowIfEmptyTerm, FlowIfMoreRows, FlowIfFlag}) return 1'b0;
    if (word.terms inside {TermsNextSpaced, TermsOpenRow}) return 1'b0;
    if (word.terms inside {TermsOpenBits, TermsOpenExpansion, TermsOpenBase, TermsOpenDigits}) begin
      return !scalar_open && word.flow != FlowDone;
    end
    return word.flow != FlowDone || !scalar_open;
  endfunction
endpackage
