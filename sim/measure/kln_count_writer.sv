// Writes a board model's coverage counts when it closes, to a new file in KLEINIAN_COUNTS.
module kln_count_writer;
  final begin
    $c("static int closed; Verilated::threadContextp()->coveragep()->write(",
       "std::string(getenv(\"KLEINIAN_COUNTS\")) + \"/board\"",
       " + std::to_string(closed++) + \".dat\");");
  end
endmodule

bind kln_uart_top kln_count_writer u_count_writer ();
