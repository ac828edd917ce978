"""A table with text gives the scalar of its own column, or an error that names the cause."""

import csv
import io
import random

import pytest
from kleinian.batch import Refusal, Request, read_batch
from kleinian.errors import InputError

K = "014e323f87f86f071ff367ca12b70b80349883866b"
P = "03064e1c67bf460fa03abad793c87d02b3196bd3bd65"  # kG
ALONE, BOTH = (int(K, 16), None), (int(K, 16), bytes.fromhex(P))


def read(text):
    return list(read_batch(io.BufferedReader(io.BytesIO(text.encode())), 21))


@pytest.mark.parametrize(
    ("table", "rows"),
    [
        (f'name,scalar\n"Building 4, 12",{K}\n', 1),
        (f"name,scalar\nBed #2,{K}\n", 1),
        (f'id,scalar\n"#1",{K}\n"#2",{K}\n', 2),
    ],
)
def test_the_command_multiplies_by_the_scalars_column(cli, table, rows):
    run = cli("mul --curve K-163 --compressed --batch -", stdin=table.encode())
    assert run.text.split() == [P] * rows


@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
def test_any_text_may_stand_in_any_column(delimiter, quoting):
    draw = random.Random(1)
    pieces = ["Bed", "12", "k", "key", " ", ",", ";", "\t", '"', "\n", " #", "ab:", "\0", "\u8003"]
    for _ in range(100):
        names = ["scalar", *draw.sample(["point", "name", "Room, floor"], draw.randint(1, 3))]
        draw.shuffle(names)
        file, expected = io.StringIO(), []
        writer = csv.DictWriter(file, names, "", "ignore", delimiter=delimiter, quoting=quoting)
        writer.writeheader()
        for _ in range(5):
            point = P if "point" in names and draw.getrandbits(1) else ""
            row = {name: "a" + "".join(draw.choices(pieces, k=4)) for name in names}
            writer.writerow(row | {"scalar": K, "point": point})
            expected.append(BOTH if point else ALONE)
        assert [item[1:] for item in read(file.getvalue())] == expected, file.getvalue()


@pytest.mark.parametrize(
    ("table", "requests"),
    [
        (f"```csv\nname,scalar\n```a```,{K}\n```", [ALONE]),
        (f"#,scalar\n1,{K}", [ALONE]),
        (f",Private key\n0,{K}", [ALONE]),
        (f"Meter #;key;Location\n7;{K};hall", [ALONE]),
        ("name,scalar\nkey,beef\nsecret,face", [(0xBEEF, None), (0xFACE, None)]),
        (f"Secret key,\nname,scalar\nfirst,{K}", [ALONE]),
        (f"id,scalar # columns\n# 1,{K}\n#note, no row\n2,{K} # one, two", [ALONE]),
        (f"scalar,point\n#{K},{P}\n{K} {P}\n{K} # one, two\n{K},{P},text", [BOTH, ALONE, BOTH]),
        (f"id,scalar,point\n1,{K}\n2,{K},{P},,", [ALONE, BOTH]),
        (f"id,scalar,point\n1,01:4e:\n  {bytes.fromhex(K)[2:].hex(':')},{P}", [BOTH]),
        (f'"id,scalar"\n"1,{K}"', [ALONE]),
        (f'id;scalar\n1;="{K}"', [ALONE]),
        (f"scalar,expected\n{K},{P}", [ALONE]),
        (f"scalar,Punkt\n{K},{P} # one, two\n{K},Room 12:\n{K}", [BOTH, ALONE, ALONE]),
        (f"\tscalar\n\t{K}\n{K}\t{P}", [ALONE, BOTH]),
        (f"id,scalar,note\n1,{K},first # one, two", [ALONE]),
        (f"#\tscalar\n1\t{K}", [ALONE]),
        (f"#\tscalar\tpoint\n{K}\t{P}\n{K}", [BOTH, ALONE]),
        (f"scalar\tPunkt\n\t{K}\t{P}\n\t{K}\n\t\t5\t", [BOTH, ALONE, (5, None)]),
        (f"\tscalar\tPunkt\n5\t{P}\n\t{K}", [(5, BOTH[1]), ALONE]),
        (f"\tscalar\tRoom\n0\t{K}\thall", [ALONE]),
        (f"scalar\tpoint\n\t{K}\t{P}", [BOTH]),
        (f"id\tscalar\n\t1\t{K}\n\t{K}", [ALONE, ALONE]),
        (f"scalar,Punkt,note\n{K},{P}\n{K},,first", [BOTH, ALONE]),
        (f"id,scalar\n1,{K},spare\n2,5,spare", [ALONE, (5, None)]),
        (f"scalar #2024\n{K}", [ALONE]),
    ],
)
def test_a_table_reads_as_meant(table, requests):
    assert [item[1:] for item in read(table)] == requests


@pytest.mark.parametrize(
    ("header", "row", "good", "cause"),
    [
        ("id,scalar", "2", f"1,{K}", "ends before the scalar's column"),
        ("id,scalar", "2,", f"1,{K}", "column is empty"),
        ("name,scalar", f"Building 4, 12,{K}", f"1,{K}", "put quotes around"),
        ("name,scalar,note", f"Building 4, 12,{K},", f"1,{K},", "put quotes around"),
        ("name,scalar", f"Bed 4, 12 #2,{K}", f"1,{K}", "put quotes around"),
        ("name,scalar,note", "Building 4, 12,1234,", f"1,{K},", "put quotes around"),
        ("name,scalar,note", f"Bed 4, 12 #2,{K},text", f"1,{K},", "put quotes around"),
        ("name,scalar,note", f"commit,{'ab' * 20},{K},text", f"1,{K},", "put quotes around"),
        ("name,scalar,point", f"Bed 4, 12 #2,{K},", f"1,{K},", "put quotes around"),
        ("scalar\tRoom", "\t12", K, "column is empty"),
        ("id,scalar,base point x", f"1,{K},{P[2:]}", f"1,{K},", "column 3 may hold a point"),
        ("scalar,point", f"{K},,{P}", K, "column 3 may hold a point"),
        ("scalar,point", f"{K},#N/A", K, "point is not hex"),
        ("scalar,name", "#REF!,first", K, "scalar is not hex"),
        ("", f"{K},#N/A", K, "point is not hex"),
        ("", f"Bed #2,{K}", K, "header row"),
        ("", f"first,{K}", K, "header row"),
        ("", "Keys for line 3", f"name,scalar\nfirst,{K}", "title row"),
        ("", "key,value", K, "one `scalar`"),
        ("", "id,k,d", K, "one `scalar`"),
    ],
)
def test_a_doubtful_row_is_refused_by_cause_and_the_next_is_read(header, row, good, cause):
    refusal, request = read(f"{header}\n{row}\n{good}\n")
    assert refusal.line == 2 and cause in str(refusal.error) and K[4:12] not in str(refusal.error)
    assert request[1:] == ALONE


@pytest.mark.parametrize(
    "comment",
    ["#old,1234", f"#2,{K}", f"#was,{K}", "#TODO!", '# one, "two', "#" + "x" * 5000],
    ids=lambda comment: comment[:6],
)
@pytest.mark.parametrize(
    ("header", "row"), [("", K), ("scalar,point", f"{K},{P}"), ("id,scalar", f"1,{K}")]
)
def test_a_comment_may_stand_anywhere_among_rows(header, row, comment):
    lines = [comment, header, comment, row, comment, f"{row} {comment}", comment]
    assert [item[1:] for item in read("\n".join(lines))] == [BOTH if P in row else ALONE] * 2


def test_a_comment_that_a_spreadsheet_has_quoted_is_skipped():
    assert read(f'id,scalar\n"# one, two",\n1,{K}') == [Request(3, *ALONE)]


def test_a_table_of_nothing_but_commented_rows_is_not_taken_for_empty(cli):
    table = f"id,scalar\n# ids\n#1,{K}\n#2,{K}\n"
    run = cli("mul --curve K-163 --batch -", stdin=table.encode(), status=1)
    assert run.text == "error" and "line 3: every row begins with #" in run.error
    assert read("id,scalar\n# none yet, sorry\n") == []
    assert [type(item) for item in read(f"id,scalar\n#1,{K}\n2,oops")] == [Refusal]


def test_a_line_is_counted_as_an_editor_counts_it():
    assert [item.line for item in read(f'name,k\n"one\ntwo",{K}\nthree,x')] == [2, 4]


@pytest.mark.parametrize("rest", [f"{K},b\n", f'{K},"b"\n', f"{K},b\n" * 1000], ids=len)
def test_an_open_quote_does_not_swallow_rows(rest):
    with pytest.raises(InputError, match="line 2: a quote is not closed"):
        read(f'scalar,note\n{K},"a\n{rest}')
