// Fetches instructions, and issues them one a cycle but for pauses and waits for a term.
//
// An instruction spends a cycle at the ROM's output and then waits in instruction_o until it issues.
// So when a branch issues, the next instruction has been fetched already. That one runs whether or
// not the branch is taken, and the compiler fills its place.
module kln_sequencer
  import kln_microcode_pkg::*;
(
    input logic clk_i,
    input logic flush_i, // abandon the program, and run the one that wipes

    input  logic       start_i,
    input  logic [3:0] command_i,
    output logic       running_o,
    output logic       wiping_o,
    output logic       rom_empty_o, // then the wipe never ends

    input logic              term_ready_i,
    input logic [Stages-1:0] term_last_i,
    input logic              term_valid_i,
    input logic              more_rows_i,
    input logic              flag_i,
    input logic              late_i,

    output instruction_t instruction_o,
    output logic         issue_o
);
  logic [PcBits-1:0] address, pc_q, link_q;  // pc_q is the address of `fetched`
  instruction_t fetched;
  logic [PauseBits-1:0] pause_q;
  logic restart_q, fetched_valid_q, valid_q, paused_q;
  logic advance, taken, done, unmarked;

  assign issue_o = valid_q && !paused_q && (term_ready_i || !instruction_o.await_term);
  assign advance = issue_o || !valid_q;
  assign done = issue_o && instruction_o.flow == FlowDone;
  assign running_o = restart_q || fetched_valid_q;

  always_comb begin
    unique case (instruction_o.flow)
      FlowJump, FlowCall, FlowReturn: taken = 1'b1;
      FlowIfMoreTerms: taken = !term_last_i[instruction_o.flow_stage];
      FlowIfEmptyTerm: taken = !term_valid_i;
      FlowIfMoreRows: taken = more_rows_i;
      FlowIfFlag: taken = flag_i;
      FlowIfLate: taken = late_i;
      default: taken = 1'b0;
    endcase

    if (!fetched_valid_q) address = restart_q ? WipeEntry : Entries[command_i];
    else if (valid_q && taken)
      address = instruction_o.flow == FlowReturn ? link_q : instruction_o.target;
    else address = pc_q + 1'b1;
  end

  kln_microcode_rom u_rom (
      .clk_i,
      .read_i(advance),
      .address_i(address),
      .empty_o(unmarked),
      .word_o(fetched)
  );

  always_ff @(posedge clk_i) begin
    if (advance) {pc_q, instruction_o} <= {address, fetched};
    if (issue_o && instruction_o.flow == FlowCall) link_q <= pc_q + 1'b1;

    pause_q   <= issue_o ? instruction_o.pause : pause_q - 1'b1;
    restart_q <= flush_i;
    wiping_o  <= flush_i || wiping_o && !done;
  end

  always_ff @(posedge clk_i) begin
    if (flush_i || done) begin
      {fetched_valid_q, valid_q, paused_q, rom_empty_o} <= '0;
    end else begin
      fetched_valid_q <= running_o || start_i;
      valid_q <= fetched_valid_q;
      if (fetched_valid_q && !valid_q) rom_empty_o <= unmarked;  // a program's first word
      paused_q <= issue_o ? instruction_o.pause != 0 : paused_q && pause_q != 1;
    end
  end

`ifdef KLN_CONTRACTS
  always_ff @(posedge clk_i) if (!flush_i && start_i) StartOnlyWhenIdle : assert (!running_o);
`endif
endmodule
