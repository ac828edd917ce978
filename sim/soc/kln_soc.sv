// A PicoRV32 with memory that never waits, and the core on its AXI4-Lite master. For simulation.
//
//   0x0000_0000  memory, loaded from +firmware=FILE
//   0x1000_0000  console, random numbers and the core's clock enable
//   0x2000_0000  the core
module kln_soc (
    input  logic clk_i,
    input  logic rst_i,
    input  logic core_clk_i,  // clk_i while core_on_o is high, and stopped otherwise
    output logic core_on_o,
    output logic halted_o
);
  localparam int MemoryWords = 1 << 15;
  localparam logic [31:0] Console = 32'h1000_0000;
  localparam logic [31:0] Random = 32'h1000_0004;
  localparam logic [31:0] CoreOn = 32'h1000_0008;

  logic valid, instruction, to_core, core_ready, read_ahead, write_ahead;
  logic [31:0] address, wdata, local_rdata, core_rdata, address_ahead, wdata_ahead;
  logic [3:0] wstrb, wstrb_ahead;

  assign to_core = address[31:28] == 4'h2;

  // The coprocessor, interrupt and trace ports, and the core's status pins, have no use here.
  /* verilator lint_off PINMISSING */
  picorv32 #(
      .BARREL_SHIFTER (1'b1),
      .COMPRESSED_ISA (1'b1),
      .ENABLE_FAST_MUL(1'b1),
      .ENABLE_DIV     (1'b1),
      .STACKADDR      (4 * MemoryWords)
  ) u_cpu (
      .clk(clk_i),
      .resetn(!rst_i),
      .trap(halted_o),
      .mem_valid(valid),
      .mem_instr(instruction),
      .mem_ready(!to_core || core_ready),
      .mem_addr(address),
      .mem_wdata(wdata),
      .mem_wstrb(wstrb),
      .mem_rdata(to_core ? core_rdata : local_rdata),
      .mem_la_read(read_ahead),
      .mem_la_write(write_ahead),
      .mem_la_addr(address_ahead),
      .mem_la_wdata(wdata_ahead),
      .mem_la_wstrb(wstrb_ahead)
  );

  logic [31:0] memory[MemoryWords];
  logic [$clog2(MemoryWords)-1:0] word;
  assign word = address_ahead[2+:$clog2(MemoryWords)];

  initial begin
    string firmware;
    if ($value$plusargs("firmware=%s", firmware)) $readmemh(firmware, memory);
  end

  always_ff @(posedge clk_i) begin
    if (read_ahead) local_rdata <= address_ahead == Random ? $urandom : memory[word];
    if (write_ahead && address_ahead < 4 * MemoryWords) begin
      for (int i = 0; i < 4; i++) if (wstrb_ahead[i]) memory[word][8*i+:8] <= wdata_ahead[8*i+:8];
    end
    if (write_ahead && address_ahead == Console) $write("%c", wdata_ahead[7:0]);
    if (write_ahead && address_ahead == CoreOn) core_on_o <= wdata_ahead[0];
    if (rst_i) core_on_o <= 1'b1;
  end

  logic s_axil_awvalid, s_axil_awready, s_axil_wvalid, s_axil_wready, s_axil_bvalid, s_axil_bready;
  logic s_axil_arvalid, s_axil_arready, s_axil_rvalid, s_axil_rready;
  logic [31:0] s_axil_wdata, s_axil_rdata;
  logic [3:0] s_axil_wstrb;
  logic [2:0] s_axil_awprot, s_axil_arprot;
  logic [11:0] s_axil_awaddr, s_axil_araddr;
  logic [19:0] unused_awaddr, unused_araddr;

  picorv32_axi_adapter u_master (
      .clk(clk_i),
      .resetn(!rst_i),
      .mem_valid(valid && to_core),
      .mem_instr(instruction),
      .mem_ready(core_ready),
      .mem_addr(address),
      .mem_wdata(wdata),
      .mem_wstrb(wstrb),
      .mem_rdata(core_rdata),
      .mem_axi_awvalid(s_axil_awvalid),
      .mem_axi_awready(s_axil_awready),
      .mem_axi_awaddr({unused_awaddr, s_axil_awaddr}),
      .mem_axi_awprot(s_axil_awprot),
      .mem_axi_wvalid(s_axil_wvalid),
      .mem_axi_wready(s_axil_wready),
      .mem_axi_wdata(s_axil_wdata),
      .mem_axi_wstrb(s_axil_wstrb),
      .mem_axi_bvalid(s_axil_bvalid),
      .mem_axi_bready(s_axil_bready),
      .mem_axi_arvalid(s_axil_arvalid),
      .mem_axi_arready(s_axil_arready),
      .mem_axi_araddr({unused_araddr, s_axil_araddr}),
      .mem_axi_arprot(s_axil_arprot),
      .mem_axi_rvalid(s_axil_rvalid),
      .mem_axi_rready(s_axil_rready),
      .mem_axi_rdata(s_axil_rdata)
  );

  // In place of a noise source, for a core with key slots. It is not secret.
  logic [31:0] noise_q;
  always_ff @(posedge core_clk_i) begin
    if (rst_i) noise_q <= 32'd1;
    else noise_q <= noise_q * 32'd1664525 + 32'd1013904223;
  end

  kln_top #(
      .SingleClock(1'b1)
  ) u_core (
      .clk_i(core_clk_i),
      .rst_i,
      .conv_clk_i(1'b0),
      .s_axil_awvalid,
      .s_axil_awready,
      .s_axil_awaddr,
      .s_axil_awprot,
      .s_axil_wvalid,
      .s_axil_wready,
      .s_axil_wdata,
      .s_axil_wstrb,
      .s_axil_bvalid,
      .s_axil_bready,
      .s_axil_arvalid,
      .s_axil_arready,
      .s_axil_araddr,
      .s_axil_arprot,
      .s_axil_rvalid,
      .s_axil_rready,
      .s_axil_rdata,
      .entropy_valid_i(1'b1),
      .entropy_i(noise_q)
  );
  /* verilator lint_on PINMISSING */
endmodule
