// The arithmetic of a hardened core's checksums. docs/design/hardened.md defines them.
package kln_seal_pkg;
  import kln_config_pkg::M;
  import kln_config_pkg::SealBits;

  // A number modulo the prime 2^SealBits - 1. A sum is 0 only if both of its terms are.
  typedef logic [SealBits-1:0] residue_t;

  function automatic residue_t add(residue_t a, residue_t b);
    logic [SealBits:0] sum = {1'b0, a} + {1'b0, b};
    return sum[SealBits-1:0] + residue_t'(sum[SealBits]);
  endfunction

  function automatic residue_t doubled(residue_t a, int times);
    return a << times % SealBits | a >> SealBits - times % SealBits;
  endfunction

  function automatic logic [15:0] folded(logic [M-1:0] element);
    logic [15:0] sum = '0;
    for (int i = 0; i < M; i++) sum[i%16] ^= element[i];
    return sum;
  endfunction
endpackage
