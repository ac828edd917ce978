// The key slots. Each has a key, its public key, and a state that anyone may read.
//
// The memory has one bank more than there are slots. Only that spare bank can be written, and it is
// wiped after every command. A commit exchanges it with the bank of the selected slot, in one cycle.
// So a key appears whole or not at all, and the key that it replaces is wiped. These rules, and the
// lock, hold whatever the program does.
module kln_key_slots
  import kln_key_pkg::*;
  import kln_layout_pkg::key_command_t;
  import kln_layout_pkg::Keys;
  import kln_layout_pkg::WordBits;
  import kln_queue_pkg::key_state_t;
(
    input  logic clk_i,
    input  logic rst_i,    // empties every slot
    input  logic clear_i,  // wipes the spare
    output logic wiping_o,

    output key_state_t [15:0] states_o,

    input  key_command_t command_i,
    input  logic         select_ephemeral_i,
    output key_state_t   selected_o,

    // An address is a row and a word.
    input  logic            read_i,
    input  address_t        read_address_i,
    output logic     [31:0] word_o,
    input  logic            put_i,
    input  address_t        put_address_i,
    input  logic     [31:0] word_i,

    input commit_e commit_i
);
  localparam int BankBits = $clog2(Keys + 1);
  localparam int PlaceBits = 2 + WordBits;
  localparam int Depth = (Keys + 1) * 2 ** PlaceBits;

  typedef logic [BankBits-1:0] bank_t;
  typedef logic [PlaceBits-1:0] place_t;

  key_state_t [Keys-1:0] states_q;
  bank_t [Keys-1:0] banks_q;
  bank_t spare_q;

  assign states_o = $bits(states_o)'(states_q);

  // ---- The selected slot

  logic ephemeral, ephemeral_q;
  logic [Keys-1:0] chosen_q;  // one-hot
  key_state_t state;
  bank_t bank, bank_q;

  assign ephemeral = ephemeral_q || select_ephemeral_i;

  always_comb begin
    {state, bank} = '0;
    for (int i = 0; i < Keys; i++) if (chosen_q[i]) {state, bank} |= {states_q[i], banks_q[i]};
  end

  always_ff @(posedge clk_i) begin
    ephemeral_q <= !clear_i && ephemeral;
    for (int i = 0; i < Keys; i++) begin
      chosen_q[i] <= 4'(i) == (ephemeral ? command_i.ephemeral : command_i.slot);
    end
    {selected_o, bank_q} <= {state, bank};
  end

  // ---- Commits

  key_state_t fresh;

  assign fresh = commit_i == CommitErase ? '0 : {command_i.uses, command_i.lock, commit_i[1:0]};

  always_ff @(posedge clk_i) begin
    if (rst_i) begin
      states_q <= '0;
      for (int i = 0; i < Keys; i++) banks_q[i] <= bank_t'(i);
      spare_q <= bank_t'(Keys);
    end else begin
      for (int i = 0; i < Keys; i++) begin
        if (chosen_q[i] && !states_q[i].locked) begin
          if (commit_i == CommitLock) states_q[i].locked <= 1'b1;
          if (commit_i >= CommitErase)
            {states_q[i], banks_q[i], spare_q} <= {fresh, spare_q, banks_q[i]};
        end
      end
    end
  end

  // ---- Wiping, from the top down: every bank after a reset, and else the spare

  logic all_banks_q;
  logic [BankBits+PlaceBits-1:0] step_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) begin
      {wiping_o, all_banks_q} <= '1;
      step_q <= $bits(step_q)'(Depth - 1);
    end else if (clear_i && !all_banks_q) begin
      wiping_o <= 1'b1;
      step_q   <= $bits(step_q)'(2 ** PlaceBits - 1);
    end else if (wiping_o) begin
      if (step_q == '0) {wiping_o, all_banks_q} <= '0;
      else step_q <= step_q - 1'b1;
    end
  end

  // ---- The memory. Unless it is read, its output shows the spare, and so no key.

  place_t read_place, write_place;

  assign read_place = {read_address_i[RowBits+:2], read_address_i[WordBits-1:0]};
  assign write_place = wiping_o ? step_q[PlaceBits-1:0] :
      {put_address_i[RowBits+:2], put_address_i[WordBits-1:0]};

  kln_ram #(
      .Depth  (Depth),
      .Strobes(1)
  ) u_ram (
      .clk_i,
      .write_strobe_i (put_i || wiping_o),
      .write_address_i({all_banks_q ? step_q[PlaceBits+:BankBits] : spare_q, write_place}),
      .write_data_i   (wiping_o ? '0 : word_i),
      .read_address_i ({read_i ? bank_q : spare_q, read_place}),
      .read_data_o    (word_o)
  );

  logic unused_bits;
  assign unused_bits = ^{command_i, read_address_i, put_address_i};
endmodule
