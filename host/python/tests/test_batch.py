"""Typed and saved forms of a batch give the same requests as a clean one."""

import io
import tracemalloc

import pytest
from kleinian.batch import MAX_LINE, Refusal, Request, read_batch
from kleinian.errors import InputError
from kleinian_model.curves import curve_by_name

CURVE = curve_by_name("K-163")
K = 0x0123456789ABCDEF0123456789ABCDEF01234567
X, Y = (f"{coordinate:042x}" for coordinate in CURVE.generator)
SCALAR, POINT, COMPRESSED = f"{K:042x}", f"04{X}{Y}", f"03{X}"
CLEAN = f"{SCALAR} {POINT}\n{SCALAR}\n{SCALAR} {COMPRESSED}\n"
EXPECTED = [(K, bytes.fromhex(POINT)), (K, None), (K, bytes.fromhex(COMPRESSED))]


def read(data):
    data = data.encode() if isinstance(data, str) else data
    return list(read_batch(io.BufferedReader(io.BytesIO(data)), 21))


def rows(between=" ", spell=str, before="", after=""):
    lines = (between.join(map(spell, line.split())) for line in CLEAN.splitlines())
    return "".join(f"{before}{line}{after}\n" for line in lines)


def split(separator):
    return lambda digits: bytes.fromhex(digits).hex(separator)


def wrapped(digits):
    text = split(":")(digits)
    return "\n    ".join(text[i : i + 45] for i in range(0, len(text), 45))


FORMS = {
    "clean": CLEAN,
    "0x": rows(spell="0x{}".format),
    "upper case": rows(spell="0x{}".format).upper(),
    "odd digits": CLEAN.replace(SCALAR, f"{K:x}"),
    "a sign byte": CLEAN.replace(SCALAR, f"00{SCALAR}"),
    "colons": rows(spell=split(":")),
    "wrapped colons": rows(spell=wrapped),
    "spaced bytes": rows(spell=split(" ")),
    "spaced bytes and commas": rows(", ", split(" ")),
    "spaced bytes and tabs": rows("\t", split(" ")),
    "a spaced point": CLEAN.replace(POINT, split(" ")(POINT)),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "no final newline": CLEAN.rstrip(),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "files joined with their marks": rows(before="\ufeff"),
    "UTF-16": CLEAN.replace("\n", "\r\n").encode("utf-16"),
    "UTF-16 without a mark": CLEAN.encode("utf-16-le"),
    "big-endian UTF-16": f"\ufeff{CLEAN}".encode("utf-16-be"),
    "blank and comment lines": rows(before="\n  \n# a, b; c\n"),
    "a comment in Latin-1": f"# cl\xe9s\n{CLEAN}".encode("latin-1"),
    "a long comment": f"#{'x' * 2 * MAX_LINE}\n{CLEAN}",
    "trailing comments": rows(after="  # one"),
    "indented": rows(before="\t ", after=" \t"),
    "commas": rows(","),
    "semicolons": rows(";"),
    "tabs": rows("\t"),
    "no-break spaces": rows("\u00a0"),
    "empty cells and rows": rows(",", after=",\n,,"),
    "quotes": rows(",", '"{}"'.format),
    "text formulas": rows(";", '="{}"'.format),
    "a separator for each line": CLEAN.replace(" ", ";", 1).replace(" ", "\t"),
    "a separator hint": "sep=;\n" + rows(";"),
    "header": f"scalar point\n{CLEAN}",
    "short header": "k,P\n" + rows(","),
    "header with units": '# keys\n\n"Scalar (hex)";"Point (SEC 1)"\n' + rows(";"),
    "header that is partly hex": "d\tQ\n" + rows("\t"),
    "columns by name": f"id,point,scalar\n1,{POINT},{SCALAR}\n2,,{SCALAR}\n3,{COMPRESSED},{SCALAR}",
}


@pytest.mark.parametrize("form", FORMS)
def test_a_form_reads_as_the_clean_batch(form):
    assert [request[1:] for request in read(FORMS[form])] == EXPECTED


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (f"{SCALAR}g", "not hex"),
        ("nothex", "not hex"),
        ("not a scalar", "not hex"),
        ("1_000", "not hex"),
        ("\u0661\u0662", "not hex"),
        ("0x", "not hex"),
        (f"-{SCALAR}", "negative"),
        ("1.23457E+39", "spreadsheet"),
        (f"{SCALAR},{POINT[1:]}", "odd number"),
        (f"{SCALAR},{X},{Y}", "3 fields"),
        (f"{SCALAR} {X} {Y}", "ambiguous"),
        ("1:2:3", "ambiguous"),
        ("05 00", "ambiguous"),
        ("01:23:\n", "nothing continues"),
        ("1" * (MAX_LINE + 1), "longer than"),
    ],
)
def test_a_bad_first_line_is_refused_by_cause_and_the_batch_goes_on(line, cause):
    refusal, request = read(f"\n{line}\n7\n")
    assert refusal.line == 2 and cause in str(refusal.error)
    assert "456789" not in str(refusal.error)
    assert request == Request(3 + line.count("\n"), 7, None)


@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize("inside", ["\n", "\n  ", "\n\t", "\t"])
@pytest.mark.parametrize("end", ["", "\n", "\n\u200b"])
def test_a_quoted_value_may_go_on_below_its_quotes(delimiter, inside, end):
    text = f'id,scalar,point\na,"01:{inside}02:{end}"\n03,{POINT}\nb,7\n'.replace(",", delimiter)
    assert [row[1:] for row in read(text)] == [(0x010203, bytes.fromhex(POINT)), (7, None)]


def test_a_delimiter_in_a_quoted_value_stays_in_it_when_the_value_goes_on():
    refusal, request = read('id,scalar,point\na,"01,02:"\n03\nb,7\n')
    assert refusal.line == 2 and "not hex" in str(refusal.error)
    assert request == Request(4, 7, None)


def test_a_first_line_of_hex_letters_is_a_scalar():
    assert read("d\nface\n") == [Request(1, 0xD, None), Request(2, 0xFACE, None)]


def test_only_a_column_named_as_a_label_is_passed_over():
    assert read("id,scalar,note\n1,ab,first\n") == [Request(2, 0xAB, None)]
    assert read(f"scalar,other\nab,{POINT}\n") == [Request(2, 0xAB, bytes.fromhex(POINT))]


def test_a_header_counts_only_before_the_first_request():
    assert [type(item) for item in read("My keys\nscalar\n1\n")] == [Refusal, Request]
    assert [type(item) for item in read("1\nscalar\n")] == [Request, Refusal]


def test_a_line_that_never_ends_stops_the_batch():
    class Endless(io.RawIOBase):
        def readable(self):
            return True

        def readinto(self, buffer):
            buffer[:] = b"1" * len(buffer)
            return len(buffer)

    batch = read_batch(io.BufferedReader(Endless()), 21)
    assert isinstance(next(batch), Refusal)
    with pytest.raises(InputError, match="line 1 does not end"):
        next(batch)


def test_memory_does_not_grow_with_the_batch():
    stream = io.BufferedReader(io.BytesIO(CLEAN.encode() * 3000))
    tracemalloc.start()
    count = sum(1 for _ in read_batch(stream, 21))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert count == 9000 and peak < 200_000
