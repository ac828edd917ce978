// Resolves an instruction against the terms in flight and the flags.
//
// This is the only way in which a scalar reaches the datapath: it picks registers and entries,
// masks operands, drops writes and sets a number of squarings. It cannot make anything wait.
module kln_decoder
  import kln_fap_pkg::*;
  import kln_microcode_pkg::*;
#(
    parameter bit Second = 1'b0  // for the second multiplier's datapath
) (
    // A serial datapath has no use for the fields of the other ports, banks and units.
    /* verilator lint_off UNUSEDSIGNAL */
    input  instruction_t                instruction_i,
    input  issued_t        [Stages-1:0] terms_i,
    /* verilator lint_on UNUSEDSIGNAL */
    input  window_t                     window_i,
    input  address_masks_t              masks_i,
    input  logic                        flag_i,
    input  logic                        last_bit_i,
    output control_t                    control_o
);
  for (genvar i = 0; i < Ports; i++) begin : gen_port
    read_t read;
    logic holds, fails, twin;
    logic [3:0] mask;
    assign read = instruction_i.reads[i];

    always_comb begin
      unique case (read.condition)
        ConditionSign: holds = terms_i[read.stage].negative;
        ConditionFlag: holds = flag_i;
        ConditionLastBit: holds = last_bit_i;
        ConditionSecond: holds = Second;
        default: holds = 1'b1;
      endcase
    end

    assign fails = holds == read.invert;
    assign twin = HasMasks && read.twin && fails;
    assign mask = read.source inside {SourceBank0, SourceBank1} ? masks_i.bank ^ 4'(twin) : '0;
    assign control_o.ports[i] = '{
            select: Sources'(!fails || twin) << read.source,
            address:
            read.address
            ^
            AddressBits
            '(
            mask
            ) | (
            read.indexed ? terms_i[read.stage].b : '0
            )
        };
  end

  for (genvar i = 0; i < WritePorts; i++) begin : gen_bank
    write_t write;
    logic [AddressBits-1:0] mask;
    assign write = instruction_i.writes[i];
    assign mask = i < Banks ? AddressBits'(masks_i.bank) : AddressBits'({masks_i.row, 1'b0});
    assign control_o.banks[i] = '{
            enable: write.data != DataNone && (!write.guarded || terms_i[write.stage].valid),
            product: write.data == DataProduct && (i == 0 || i >= Banks),
            sum: write.data == DataSum && i >= Banks - 1,
            image: write.data == DataImage && i == Banks - 1 && HasImages,
            one: write.data == DataOne,
            address: write.address ^ mask | (write.indexed ? terms_i[write.stage].b : '0)
        };
  end

  for (genvar i = 0; i < FrobeniusUnits; i++) begin : gen_frobenius
    frobenius_t order;
    assign order = instruction_i.frobenius[i];
    assign control_o.frobenius[i] = '{
            load: order.load != LoadNone,
            add: order.load == LoadAdd && !Parallel,
            amount: order.by_gap ? terms_i[order.stage].gap : order.amount
        };
  end

  assign control_o.load_factor = instruction_i.load_factor;
  assign control_o.multiply = instruction_i.multiply;
  assign control_o.keep = instruction_i.keep;
  assign control_o.accumulate = instruction_i.accumulate;
  assign control_o.square = instruction_i.square;
  assign control_o.dense = instruction_i.image == ImageDense;
  assign control_o.link = instruction_i.image == ImageLink && Second;
  assign control_o.lookup = '{
          from : instruction_i.lookup,
          column: instruction_i.column,
          window: HasMasks && instruction_i.lookup != TableMain ? '0 : window_i ^ masks_i.row
      };
endmodule
