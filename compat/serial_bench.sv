// kln_uart_top between standard input and output. A line of input is a count and that many bytes
// in hex, which go to the UART. The line of output has the bytes that came back.
module serial_bench;
  localparam int Stdin = 32'h8000_0000;
  localparam int ClocksPerBit = 8;
  localparam int QuietCycles = 2000;  // after which no more of a reply is expected

  logic clk = 0, rst = 1, rx = 1, tx;
  logic [7:0] sent, received;
  int count, quiet = 0;

  always #1 clk = !clk;
  always @(posedge clk) quiet <= rx && tx ? quiet + 1 : 0;

  kln_uart_top #(
      .ClocksPerBit(ClocksPerBit)
  ) u_core (
      .clk_i(clk),
      .conv_clk_i(clk),
      .rst_i(rst),
      .uart_rx_i(rx),
      .uart_tx_o(tx)
  );

  task automatic pause(int cycles);
    repeat (cycles) @(negedge clk);
  endtask

  task automatic send(logic [9:0] bits);
    for (int i = 0; i < 10; i++) begin
      rx = bits[i];
      pause(ClocksPerBit);
    end
  endtask

  initial begin
    pause(4);
    rst = 0;
    pause(QuietCycles);
    forever begin
      if ($fscanf(Stdin, "%d", count) != 1) break;
      repeat (count) if ($fscanf(Stdin, "%h", sent) == 1) send({1'b1, sent, 1'b0});
      wait (quiet > QuietCycles);
      $display;
      $fflush;
    end
    $finish;
  end

  always begin
    wait (!rst && !tx);
    pause(ClocksPerBit / 2);
    for (int i = 0; i < 8; i++) begin
      pause(ClocksPerBit);
      received[i] = tx;
    end
    pause(ClocksPerBit);
    if (tx) $write("%h", received);
  end
endmodule
