// The register map, as a port of the queue. kln_registers, which is generated from
// kln_registers.rdl, decodes the addresses and holds the plain registers.
//
// The access is registered on its way in and the answer on its way out. So the decoding and the
// read-back have a whole cycle to themselves, whatever bus is in front of them.
module kln_register_port
  import kln_bus_pkg::*;
  import kln_config_pkg::*;
  import kln_engine_pkg::KindInfinity;
  import kln_queue_pkg::*;
(
    input logic clk_i,
    input logic rst_i,

    input  access_t access_i,
    output answer_t answer_o,

    output to_queue_t queue_o,
    input from_queue_t queue_i,
    input key_status_t keys_i,
    input logic [31:0] seal_i,

    output logic irq_o,
    output logic busy_o,
    output logic error_o
);
  access_t access_q;
  kln_registers_pkg::kln__out_t from_map;
  kln_registers_pkg::kln__in_t to_map;
  logic [31:0] write_mask, read_data;
  logic read_done, read_error, write_done, write_error, unused_read_stall, unused_write_stall;

  // The data may be part of a scalar, so it stays for one cycle only.
  always_ff @(posedge clk_i) begin
    access_q <= '{
        valid: !rst_i && access_i.valid,
        write: access_i.write,
        address: access_i.address,
        strobe: access_i.strobe,
        data: access_i.valid && access_i.write ? access_i.data : '0
    };
  end

  always_comb for (int i = 0; i < 4; i++) write_mask[8*i+:8] = {8{access_q.strobe[i]}};

  kln_registers u_map (
      .clk                 (clk_i),
      .rst                 (rst_i),
      .s_cpuif_req         (access_q.valid),
      .s_cpuif_req_is_wr   (access_q.write),
      .s_cpuif_addr        ({access_q.address, 2'b00}),
      .s_cpuif_wr_data     (access_q.data),
      .s_cpuif_wr_biten    (write_mask),
      .s_cpuif_req_stall_wr(unused_write_stall),
      .s_cpuif_req_stall_rd(unused_read_stall),
      .s_cpuif_rd_ack      (read_done),
      .s_cpuif_rd_err      (read_error),
      .s_cpuif_rd_data     (read_data),
      .s_cpuif_wr_ack      (write_done),
      .s_cpuif_wr_err      (write_error),
      .hwif_in             (to_map),
      .hwif_out            (from_map)
  );

  // Most answers are ready in the access's own cycle. A word of the result comes later.
  always_ff @(posedge clk_i) begin
    if (rst_i) begin
      answer_o <= '0;
    end else begin
      answer_o.valid <= read_done || write_done;
      if (access_q.valid) answer_o.error <= read_error || write_error;
      if (access_q.valid || queue_i.read_done) answer_o.data <= read_data;
    end
  end

  // ---- The two windows, CONTROL and STATUS

  assign queue_o = '{
          write: '{
              valid: from_map.request.req,
              row: from_map.request.addr[9:7],
              word: from_map.request.addr[6:2],
              strobe: access_q.strobe,
              data: access_q.data
          },
          read: '{
              valid: from_map.result.req,
              row: from_map.result.addr[8:7],
              word: from_map.result.addr[6:2]
          },
          collect: from_map.control.collect.value,
          cancel: from_map.control.abort.value,
          clear: from_map.control.clear.value,
          stray: answer_o.valid && answer_o.error
      };

  // The map itself refuses to read the request window, or to write the result window.
  assign to_map.request.wr_ack = queue_i.write_done;
  assign to_map.request.rd_ack = 1'b0;
  assign to_map.request.rd_data = '0;
  assign to_map.result.wr_ack = 1'b0;
  assign to_map.result.rd_ack = queue_i.read_done;
  assign to_map.result.rd_data = queue_i.read_data;

  assign to_map.seal.value.next = seal_i;
  assign to_map.status.done.next = queue_i.oldest.done;
  assign to_map.status.infinity.next = queue_i.oldest.kind == KindInfinity;
  assign to_map.status.full.next = queue_i.full;
  assign to_map.status.busy.next = queue_i.busy;
  assign to_map.status.error.next = queue_i.oldest.error;
  assign to_map.status.refusal.next = queue_i.refusal;
  assign to_map.status.rom_empty.next = queue_i.rom_empty;
  assign to_map.status.pending.next = queue_i.pending;

  logic unused_members;
  assign unused_members = ^{
    from_map.request.addr[1:0], from_map.request.req_is_wr, from_map.request.wr_data,
    from_map.request.wr_biten, from_map.result.addr[1:0], from_map.result.req_is_wr,
    from_map.result.wr_data, from_map.result.wr_biten
  };

  // ---- The key unit's state

  key_state_t slot;

  assign slot = keys_i.slots[from_map.slots.addr[5:2]];
  assign to_map.entropy.ready.next = keys_i.entropy;
  assign to_map.slots.wr_ack = 1'b0;
  assign to_map.slots.rd_ack = from_map.slots.req;
  assign to_map.slots.rd_data = 32'({slot.uses, 1'b0, slot.locked, slot.origin});

  logic unused_slot_members;
  assign unused_slot_members = ^{
    from_map.slots.addr[1:0], from_map.slots.req_is_wr, from_map.slots.wr_data,
    from_map.slots.wr_biten
  };

  // ---- The pins

  always_ff @(posedge clk_i) begin
    if (rst_i) begin
      {irq_o, busy_o, error_o} <= '0;
    end else begin
      irq_o <= (from_map.interrupts.done.value && queue_i.oldest.done) ||
          (from_map.interrupts.refusal.value && queue_i.refusal != ErrorNone);
      busy_o <= queue_i.pending != '0;
      error_o <= queue_i.oldest.error != ErrorNone ||
          !(queue_i.refusal inside {ErrorNone, ErrorAborted});
    end
  end

`ifdef KLN_CONTRACTS
  logic unanswered_q;

  always_ff @(posedge clk_i) begin
    unanswered_q <= !rst_i && (access_i.valid || (unanswered_q && !answer_o.valid));
    if (!rst_i) begin
      if (access_i.valid) OneAccessAtATime : assert (!unanswered_q || answer_o.valid);
      if (answer_o.valid) NoAnswerWithoutAnAccess : assert (unanswered_q);
    end
  end
`endif
endmodule
