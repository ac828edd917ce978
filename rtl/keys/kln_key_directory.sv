// Says what each key slot holds, and in which bank of the memory.
//
// The memory has one bank more than there are slots. Only that spare bank can be written, and it is
// wiped after every command. A commit exchanges it with the bank of the selected slot, in one cycle.
// So a key appears whole or not at all, and the key that it replaces is wiped. These rules, and the
// lock, hold whatever the program does. Only a hardened core's refresh passes the lock.
module kln_key_directory
  import kln_config_pkg::Hardened;
  import kln_key_pkg::*;
  import kln_key_slots_pkg::*;
  import kln_layout_pkg::key_command_t;
  import kln_layout_pkg::Keys;
  import kln_layout_pkg::WordBits;
  import kln_queue_pkg::key_state_t;
(
    input logic clk_i,
    input logic rst_i,  // empties every slot

    input  slot_order_t order_i,
    output directory_t  directory_o
);
  typedef logic [BankBits-1:0] bank_t;
  typedef logic [PlaceBits-1:0] place_t;

  key_state_t [Keys-1:0] states_q;
  bank_t [Keys-1:0] banks_q;
  bank_t spare_q;
  key_command_t command;
  commit_e commit;

  assign command = order_i.command;
  assign commit  = order_i.commit;

  // ---- The selected slot

  logic ephemeral, ephemeral_q;
  logic [Keys-1:0] chosen_q;  // one-hot
  key_state_t state, selected_q;
  bank_t bank, bank_q;

  assign ephemeral = ephemeral_q || order_i.select_ephemeral;

  always_comb begin
    {state, bank} = '0;
    for (int i = 0; i < Keys; i++) if (chosen_q[i]) {state, bank} |= {states_q[i], banks_q[i]};
  end

  always_ff @(posedge clk_i) begin
    ephemeral_q <= !order_i.clear && ephemeral;
    for (int i = 0; i < Keys; i++) begin
      chosen_q[i] <= 4'(i) == (ephemeral ? command.ephemeral : command.slot);
    end
    {selected_q, bank_q} <= {state, bank};
  end

  // ---- Commits

  key_state_t fresh;

  assign fresh = commit == CommitErase ? '0 : {command.uses, command.lock, commit[1:0]};

  always_ff @(posedge clk_i) begin
    if (rst_i) begin
      states_q <= '0;
      for (int i = 0; i < Keys; i++) banks_q[i] <= bank_t'(i);
      spare_q <= bank_t'(Keys);
    end else begin
      for (int i = 0; i < Keys; i++) begin
        if (chosen_q[i] && !states_q[i].locked) begin
          if (commit == CommitLock) states_q[i].locked <= 1'b1;
          if (commit >= CommitErase)
            {states_q[i], banks_q[i], spare_q} <= {fresh, spare_q, banks_q[i]};
        end
        if (Hardened && chosen_q[i] && order_i.refresh)
          {banks_q[i], spare_q} <= {spare_q, banks_q[i]};
      end
    end
  end

  // ---- Wiping, from the top down: every bank after a reset, and else the spare

  logic wiping_q, all_banks_q;
  logic [BankBits+PlaceBits-1:0] step_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) begin
      {wiping_q, all_banks_q} <= '1;
      step_q <= $bits(step_q)'(Depth - 1);
    end else if (order_i.clear && !all_banks_q) begin
      wiping_q <= 1'b1;
      step_q   <= $bits(step_q)'(2 ** PlaceBits - 1);
    end else if (wiping_q) begin
      if (step_q == '0) {wiping_q, all_banks_q} <= '0;
      else step_q <= step_q - 1'b1;
    end
  end

  // ---- The memory's addresses. Unless it is read, its output shows the spare, and so no key.

  place_t read_place, put_place;

  assign read_place = {order_i.read_address[RowBits+:2], order_i.read_address[WordBits-1:0]};
  assign put_place  = {order_i.put_address[RowBits+:2], order_i.put_address[WordBits-1:0]};

  always_comb begin
    directory_o.states = states_q;
    directory_o.selected = selected_q;
    directory_o.wiping = wiping_q;
    directory_o.read_address = {order_i.read ? bank_q : spare_q, read_place};
    directory_o.write_address = {spare_q, wiping_q ? step_q[PlaceBits-1:0] : put_place};
    if (all_banks_q) directory_o.write_address[PlaceBits+:BankBits] = step_q[PlaceBits+:BankBits];
  end

  logic unused_members;
  assign unused_members = ^{order_i, command};
endmodule
