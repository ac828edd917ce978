// Writes a model's coverage counts when it closes, to a new file in KLEINIAN_COUNTS.
module kln_count_writer;
  final begin
    $c("vlSymsp->_vm_contextp__->coveragep()->write(std::string(getenv(\"KLEINIAN_COUNTS\"))",
       " + \"/\" + std::to_string(std::chrono::system_clock::now().time_since_epoch().count())",
       " + \".dat\");");
  end
endmodule

// Every top level has one of these.
bind kln_register_port kln_count_writer u_count_writer ();
