"""Turns a block's formulas into machine operations, fusing what one unit can do at once."""

from collections import defaultdict
from dataclasses import dataclass

from ..formula import GAP, Block, CompileError, Kind, Value, Variable
from ..isa import Counter, Data, Flow, Source, Table, Transfer, Verdict
from ..machine import FLAG_LATENCY, LATE_LATENCY, PRODUCT_BANK, Machine
from .flow import Placement, Register, variables_read
from .operations import Datum, Input, Operation, Units, banked

_ADDER_SQUARINGS = 2  # up to here, passes through the adder beat a Frobenius unit
_BRANCH_WORDS = 2  # a branch, and the word behind it


@dataclass
class Lowered:
    operations: list[Operation]
    incoming: list[Datum]  # the variables that the block reads
    flag_test: tuple[Operation, int] | None  # the last one, and when its flag is valid
    rerun: Operation | None  # the branch back to the block's start, if a window was late
    sweeps: bool  # a Frobenius unit holds a variable when the block ends


class Lowering:
    def __init__(self, machine: Machine, block: Block, placement: Placement, constants: list[int]):
        self.machine, self.block, self.placement = machine, block, placement
        self.constants = constants
        self.nodes = block.live_nodes()
        self.units = Units(machine)
        self.operations: list[Operation] = []
        self.data: dict[Value, Datum] = {}
        self.incoming: list[Datum] = []
        self.kept: dict[Operation, Datum] = {}  # what each run of products left in the accumulator
        self.in_unit: dict[int, Datum] = {}
        self.phase = block.phase
        self.flag: Value | None = None
        self.flag_test: tuple[Operation, int] | None = None
        self.flag_readers: list[Operation] = []
        self.users: dict[Value, list[Value | None]] = defaultdict(list)

    def run(self) -> Lowered:
        for node in self.nodes:
            for arg in node.args:
                self.users[arg].append(node)
        for value in self.block.assigned.values():
            self.users[value].append(None)
        for node in self.nodes:
            self.phase = node.phase
            if node.kind in (Kind.TEST, Kind.STORE):
                self._observe(node)
            elif node.kind is Kind.STOP_COUNT:
                self._stop_count(node)
            elif node.kind is Kind.ENTER:
                self._enter(node)
            elif not self._fuses_with_user(node):
                self._datum(node)
        for variable, value in self.block.assigned.items():
            self._assign(variable, self._datum(value))
        rerun = self._rerun_if_late() if self.block.takes_windows else None
        sweeps = any(v.sweep is not None for v in self.placement.live_out[self.block])
        return Lowered(self.operations, self.incoming, self.flag_test, rerun, sweeps)

    def _fuses_with_user(self, node: Value) -> bool:
        users = self.users[node]
        sole = users[0].kind if len(users) == 1 and users[0] else None
        if node.kind is Kind.ADD:
            # A mask cannot wait for the user if the flag has moved on by then.
            if any(arg.kind is Kind.MASK and arg.detail.test for arg in node.args):
                return sole is Kind.TEST and self._next_test(node) is users[0]
            return sole in (Kind.FROBENIUS, Kind.IMAGE, Kind.TEST, Kind.STORE)
        if node.kind is Kind.FROBENIUS:
            return sole is Kind.IMAGE and node.detail == 1
        if node.kind is Kind.MULTIPLY:
            return sole is Kind.ADD and self.machine.parallel
        return node.kind is Kind.MASK

    def _next_test(self, node: Value) -> Value | None:
        later = self.nodes[self.nodes.index(node) :]
        return next((other for other in later if other.kind is Kind.TEST), None)

    def _datum(self, node: Value) -> Datum:
        if node not in self.data:
            self.data[node] = self._lower(node)
        return self.data[node]

    def _lower(self, node: Value) -> Datum:
        match node.kind:
            case Kind.VARIABLE:
                return self._variable(node.detail)
            case Kind.CONSTANT:
                return self._constant(node.detail)
            case Kind.OPERAND:
                return self._sum([Input(Datum(Source.OPERAND, node.detail))])
            case Kind.ENTRY:
                if node.detail.table in (Table.MAIN, Table.SPARE) and not self.block.takes_windows:
                    raise CompileError(f"{self.block.label} looks up windows, but takes none")
                return Datum(Source.ENTRY, lookup=node.detail)
            case Kind.CHOICE:
                return self._choice(node)
            case Kind.IMAGE:
                return self._image(node)
            case Kind.MULTIPLY:
                return self._multiply(None, *map(self._datum, node.args))
            case Kind.FROBENIUS:
                return self._frobenius(node)
            case Kind.COPY:
                datum = self._datum(node.args[0])
                return datum if datum.banked else self._sum([Input(datum)])
            case Kind.ADD:
                return self._accumulate(node) or self._sum([self._input(a) for a in node.args])
        return self._sum([self._input(node)])

    def _variable(self, variable: Variable) -> Datum:
        if variable.sweep is not None and self.machine.parallel:
            return self.in_unit.setdefault(variable.sweep, Datum(Source.FROBENIUS, variable.sweep))
        home = self.placement.register(variable)
        self.incoming.append(banked(home.bank, home=home))
        return self.incoming[-1]

    def _constant(self, value: int) -> Datum:
        if value == 0:
            return Datum(Source.NONE)
        if value not in self.constants:
            self.constants.append(value)
        return Datum(Source.CONSTANT, self.constants.index(value))

    def _input(self, node: Value) -> Input:
        if node.kind is not Kind.MASK or node in self.data:
            return Input(self._datum(node))
        if node.detail.test not in (None, self.flag):
            raise CompileError(f"{self.block.label} uses a condition after the next test")
        return Input(self._datum(node.args[0]), node.detail)

    def _addends(self, node: Value) -> list[Input]:
        """The node as a sum of one or two inputs."""
        if node.kind is Kind.ADD and node not in self.data:
            if datum := self._accumulate(node):
                return [Input(datum)]
            return [self._input(arg) for arg in node.args]
        return [self._input(node)]

    def _bind(self, ports: tuple[int, int], inputs: list[Input]) -> list[Input | None]:
        """Orders the inputs so that their ports reach them, with a copy where no order does."""
        padded: list[Input | None] = [*inputs, None][:2]
        for order in (padded, padded[::-1]):
            pairs = zip(ports, order, strict=True)
            if all(self.units.reaches(port, given.datum) for port, given in pairs if given):
                return order
        index = next(i for i, given in enumerate(inputs) if not given.datum.banked)
        copied = inputs[index]._replace(datum=self._sum([Input(inputs[index].datum)]))
        return self._bind(ports, [*inputs[:index], copied, *inputs[index + 1 :]])

    def _emit(self, operation: Operation) -> None:
        if operation not in self.operations:
            operation.phase = self.phase
            self.operations.append(operation)
        if self.flag_test and any(read.when and read.when.test for read in operation.reads):
            operation.after.append(self.flag_test)
            self.flag_readers.append(operation)

    def _sum(self, inputs: list[Input], squarings: int = 0) -> Datum:
        operation = Operation()
        datum = self.units.sum(operation, self._bind(self.units.adder_ports, inputs), squarings)
        self._emit(operation)
        return datum

    def _multiply(self, operation: Operation | None, a: Datum, b: Datum) -> Datum:
        first, second = self._bind(self.units.multiplier_ports, [Input(a), Input(b)])
        assert first and second
        operation = operation or Operation()
        datum = self.units.multiply(operation, first.datum, second.datum)
        self._emit(operation)
        return datum

    def _accumulate(self, node: Value) -> Datum | None:
        """Lowers p + ab, where p is a product too, to ab straight behind p."""
        for addend, product in (node.args, node.args[::-1]):
            if product.kind is not Kind.MULTIPLY or product in self.data:
                continue
            if addend.kind is Kind.MASK or not self._fuses_with_user(product):
                continue
            kept = self._datum(addend)
            run = kept.producer
            if not run or kept.source is not Source.BANK0:
                continue
            factors = [self._datum(arg) for arg in product.args]
            if kept not in (self.kept.get(run), run.results[-1]) or any(
                f.source is Source.FROBENIUS or (f.producer and f.producer.depends_on(run))
                for f in factors
            ):
                continue
            datum = self._multiply(run, *factors)
            run.set(kept.ready, keep=True)
            run.set(datum.ready, accumulate=True)
            self.kept[run] = kept
            return datum
        return None

    def _frobenius(self, node: Value) -> Datum:
        inputs, squarings = self._addends(node.args[0]), node.detail
        if not self.machine.parallel:
            return self._sum(inputs, squarings)
        first = inputs[0]
        if inputs == [Input(first.datum)] and first.datum.source is Source.FROBENIUS:
            if squarings == GAP or squarings > _ADDER_SQUARINGS:
                return self._in_unit(first.datum.number, None, squarings, node)
        elif squarings == GAP:
            return self._in_unit(0, inputs, squarings, node)
        if squarings > _ADDER_SQUARINGS:
            return self._in_unit(0, inputs, squarings, node)
        for _ in range(squarings):
            inputs = [Input(self._sum(inputs, 1))]
        return inputs[0].datum

    def _choice(self, node: Value) -> Datum:
        """One read, which the scheduler sees as a read of each twin."""
        first, second = map(self._datum, node.args)
        homes = [datum.home for datum in (first, second) if datum.home and not datum.producer]
        if len(homes) < 2 or homes[1] != homes[0]._replace(address=homes[0].address ^ 1):
            raise CompileError(f"{self.block.label} selects between values that are not twins")
        chosen = self._sum([Input(first, node.detail)])
        assert chosen.producer
        (read,) = chosen.producer.reads
        chosen.producer.reads.append(read._replace(datum=second, when=~node.detail))
        return chosen

    def _image(self, node: Value) -> Datum:
        (given,) = node.args
        squares = given.kind is Kind.FROBENIUS and self._fuses_with_user(given)
        inputs = self._addends(given.args[0] if squares else given)
        operation = Operation()
        bound = self._bind(self.units.adder_ports, inputs)
        datum = self.units.image(operation, bound, int(squares), node.detail)
        self._emit(operation)
        return datum

    def _enter(self, node: Value) -> None:
        """The table takes a value as it leaves its unit, or else a copy."""
        cell = Register(*self.machine.table_cell(*node.detail))
        (value,) = node.args
        self.data[node] = Datum(Source.NONE)
        if value.is_constant(0) or value.is_constant(1):
            self._put_constant(cell, value.detail)
            return
        datum = self._datum(value)
        puts = datum.producer.puts if datum.producer else []
        taken = any((put.offset, put.register.bank) == (datum.ready, cell.bank) for put in puts)
        if taken or datum.data not in (Data.PRODUCT, Data.SUM):
            datum = self._sum([Input(datum)])
        assert datum.producer
        self.units.put(datum.producer, datum.ready, cell, datum.data)

    def _put_constant(self, register: Register, value: int) -> None:
        operation = Operation()
        self.units.put(operation, 0, register, Data.ONE if value else Data.ZERO)
        self._emit(operation)

    def _rerun_if_late(self) -> Operation:
        """Branches behind the last lookup, and ahead of all that cannot be done twice."""
        if variables_read(self.block) & set(self.block.assigned):
            raise CompileError(f"{self.block.label} may run twice, but assigns what it reads")
        branch = Operation()
        branch.set(0, flow=Flow.IF_LATE)
        branch.set(_BRANCH_WORDS - 1)
        branch.use("frobenius0", 0, _BRANCH_WORDS)
        for operation in self.operations:
            for offset, values, _ in operation.settings:
                if values.get("lookup") in (Table.MAIN, Table.SPARE):
                    branch.after.append((operation, offset + LATE_LATENCY))
                if "verdict" in values or values.get("transfer") is Transfer.STORE:
                    operation.after.append((branch, _BRANCH_WORDS))
        self._emit(branch)
        return branch

    def _in_unit(
        self, unit: int, inputs: list[Input] | None, squarings: int, node: Value | None = None
    ) -> Datum:
        bound = inputs and self._bind(self.units.adder_ports, inputs)
        operation = Operation()
        if old := self.in_unit.get(unit):
            self._rescue(old, node)
            # A load comes with the operation's second word, a squaring after its first.
            operation.after += [
                (reader, read.offset - 1)
                for reader in self.operations
                for read in reader.reads
                if read.datum is old
            ]
            if old.producer:
                operation.after.append((old.producer, old.ready - 1))
        self.in_unit[unit] = self.units.frobenius(operation, unit, bound or None, squarings)
        self._emit(operation)
        return self.in_unit[unit]

    def _rescue(self, old: Datum, current: Value | None) -> None:
        """Copies a value out of a Frobenius unit if it is still needed once the unit moves on."""
        for node in [node for node, datum in self.data.items() if datum is old]:
            if any(user is not current and user not in self.data for user in self.users[node]):
                self.data[node] = self._sum([Input(old)])

    def _observe(self, node: Value) -> None:
        operation = Operation()
        inputs = self._bind(self.units.adder_ports, self._addends(node.args[0]))
        ready = self.units.add(operation, inputs)
        self._emit(operation)
        self.data[node] = Datum(Source.NONE)
        if node.kind is Kind.STORE:
            operation.set(ready, transfer=Transfer.STORE, slot=node.detail)
            operation.use("transfer", ready, self.machine.transfer_latency + 1)
            return
        test, verdict = node.detail
        operation.set(ready, test=test, verdict=verdict)
        operation.duration = ready + FLAG_LATENCY
        if verdict is Verdict.FLAG:
            operation.after += [(op, 1) for op in self.flag_readers if op is not operation]
            self.flag, self.flag_test = node, (operation, ready + FLAG_LATENCY)
            self.flag_readers = [operation]

    def _stop_count(self, node: Value) -> None:
        data = map(self._datum, node.args)
        operation = Operation(after=[(d.producer, d.ready + 1) for d in data if d.producer])
        operation.set(0, counter=Counter.STOP)
        self._emit(operation)

    def _assign(self, variable: Variable, datum: Datum) -> None:
        if variable.sweep is not None and self.machine.parallel:
            if datum is not self.in_unit.get(variable.sweep):
                self._in_unit(variable.sweep, [Input(datum)], 0)
            return
        home = self.placement.register(variable)
        if datum.home == home and not datum.producer:
            return
        readers = [
            (reader, read.offset)
            for reader in self.operations
            for read in reader.reads
            if read.datum.home == home and not read.datum.producer
        ]
        writer = datum.producer
        if not (
            writer
            and datum.banked
            and (datum.number, datum.home) == (home.bank, None)
            and all(
                offset <= datum.ready if reader is writer else not reader.depends_on(writer)
                for reader, offset in readers
            )
        ):
            datum = self._copy_to_bank(datum, home.bank)
        assert datum.producer
        datum.home = home
        datum.guarded = self.block.loop and variable.sweep is None
        datum.producer.after += [
            (reader, offset - datum.ready)
            for reader, offset in readers
            if reader is not datum.producer
        ]

    def _copy_to_bank(self, datum: Datum, bank: int) -> Datum:
        if datum.home and not datum.producer and self._is_overwritten(datum):
            raise CompileError(f"{self.block.label} moves variables in a circle; use two blocks")
        if self.machine.parallel and bank == PRODUCT_BANK:
            return self._multiply(None, self._constant(1), datum)
        return self._sum([Input(datum)])

    def _is_overwritten(self, old: Datum) -> bool:
        return any(new.home == old.home for op in self.operations for new in op.results)
