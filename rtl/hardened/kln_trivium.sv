// The stream cipher Trivium (De Cannière and Preneel), 32 steps a cycle, as a source of masks.
// In place of a key and an IV, seeds are added to its state as they come.
module kln_trivium (
    input logic clk_i,
    input logic rst_i,

    input  logic [287:0] seed_i,  // zero if there is none
    output logic [ 31:0] word_o   // the earliest bit is on top
);
  // Numbered from 1, as in the cipher's description. Bit i's next 32 values are s[i-:32].
  logic [288:1] s;
  logic [31:0] t1, t2, t3;

  assign word_o = s[66-:32] ^ s[93-:32] ^ s[162-:32] ^ s[177-:32] ^ s[243-:32] ^ s[288-:32];
  assign t1 = s[66-:32] ^ s[93-:32] ^ s[91-:32] & s[92-:32] ^ s[171-:32];
  assign t2 = s[162-:32] ^ s[177-:32] ^ s[175-:32] & s[176-:32] ^ s[264-:32];
  assign t3 = s[243-:32] ^ s[288-:32] ^ s[286-:32] & s[287-:32] ^ s[69-:32];

  always_ff @(posedge clk_i) begin
    if (rst_i) s <= {3'b111, 285'b0};
    else s <= {s[256:178], t2, s[145:94], t1, s[61:1], t3} ^ seed_i;
  end
endmodule
