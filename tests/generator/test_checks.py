"""Checked numbers, assertions and `--fix`."""

import json
import random
import re

import pytest

RIGHT = [
    "0.93<!--= 0.934 -->",
    "**0.93**<!--= 0.926 --> and `12`<!--= 12 --> and *3*<!--= 2.6 -->",
    "93%<!--= 0.93 --> or 93.4 %<!--= 0.934 --> or **93**%<!--= 0.93 --> or $93\\%$<!--= 0.93 -->",
    "1,234,567<!--= 1234567 --> or $1{,}234$<!--= 1234 --> or \\$1,200<!--= 1200 -->",
    "−0.24<!--= -0.24 --> or -0.24<!--= -0.24 --> or (-3<!--= -3 -->) or −**3**<!--= -3 -->",
    "`-3`<!--= -3 --> or _-3_<!--= -3 --> or $e^{-3}$<!--= -3 --> or ±-3<!--= -3 -->",
    "10-20<!--= 20 --> and top-5<!--= 5 --> and 0.6–0.9<!--= 0.9 -->",
    "0.12<!--= 0.125 --> or 0.13<!--= 0.125 --> or 2.68<!--= 2.675 --> or 0.0<!--= -0.04 -->",
    "$x = \\frac{3}{4} = 0.75$<!--= 3 / 4 --> and $y = - 2$<!--= -2 --> and $5 - 2$<!--= 2 -->",
    "$$\nx = 1 + 2\n= 3\n$$\n<!--= 3 -->",
    "> $$x = 3$$\n> <!--= 3 -->",
    "| a | b |\n|---|---|\n| 3<!--= 1 \\| 2 --> | 3<!--= 3 --> |",
    "1.2e-5<!--= 0.0000123 --> and .5<!--= 0.5 --> and 3<!--= np.int8(3) --> and 0.1<!--= np.float32(0.1) -->",
    "`1<!--= 2 -->` is plain text\n\n```text\n1<!--= 2 -->\n```",
    "It holds.<!--assert np.ones(2).all() -->\n\n<!--assert 1 < 2 -->",
    "<table><tr><td>4<!--= 2 + 2 --></td></tr></table>",
    "[4<!--= 2 + 2 --> ways](#t)",
]


def test_numbers_that_agree_pass_and_leave_no_trace(course):
    course.lesson("# T", course.cell("import numpy as np"), *RIGHT)
    said = course.run("check")
    assert said.status == 0, said.text
    assert "39 checked numbers, 2 assertions" in said.text
    assert str(course.build()).count("!--") == 2  # The two in code.
    assert json.dumps(course.notebook()).count("!--") == 2


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("0.93<!--= 0.94 -->", "the text says 0.93, but 0.94 is 0.94"),
        ("0.93<!-- = 0.9351 -->", "the text says 0.93, but 0.9351 is 0.94"),
        ("93%<!--= 93 -->", "the text says 93%, but 93 is 93"),
        ("0.24<!--= -0.24 -->", "is -0.24"),
        ("0<!--= float('nan') -->", "is nan"),
        ("1<!--= True -->", "not a number"),
        ("1<!--= [1] -->", "not a number"),
        ("1<!--= nosuch -->", "NameError"),
        ("1<!--= 1 + -->", "SyntaxError"),
        ("So.<!--assert 1 > 2 -->", "asserts 1 > 2, but that is false"),
        ("So.<!--assert 1 > 2, 'why' -->", "proves nothing"),
        ("some<!--= 1 -->", "no number before it"),
        ("1 apple<!--= 1 -->", "no number before it"),
        ("0,93<!--= 0.93 -->", "ambiguous"),
        ("<!--assert True --> starts a line", "can't start a line"),
        ("1<!--= 1 +\n0 -->", "on the line where it starts"),
        ("1<!--= -->", "no expression"),
        ("![1<!--= 1 -->](a.md)", "can't be checked"),
    ],
)
def test_a_wrong_or_misplaced_check_names_its_line(course, text, cause):
    course.lesson("# T", text)
    assert re.search(rf"^lessons/a.md:3: .*{re.escape(cause)}", course.fails(), re.MULTILINE)


def test_a_bare_pipe_in_a_table(course):
    course.lesson("| a | b |\n|---|---|\n| 3<!--= 1 | 2 --> | x |")
    assert "lessons/a.md:3: this check is cut short" in course.fails()


def test_each_is_evaluated_where_it_stands_and_all_are_reported(course):
    course.lesson(
        course.cell("x = 1"), "1<!--= x --> 5<!--= x -->", course.cell("x = 2"), "2<!--= x -->\n1<!--= x -->"
    )
    assert re.findall(r"a.md:(\d+): the text says", course.fails("check")) == ["5", "12"]


def test_fix_changes_those_digits_and_no_other_byte(course):
    text = (
        "\ufeff# 0.5 é \r\n\r\n> - 0.5 and **{}**<!--= 0.25 -->, {}<!--= 0.75 -->\t {}%<!--= 0.125 + 0.001 -->  \r\n"
        ">   {}<!--= 12345.6 --> {}<!--= -2 --> {}<!--= 2 -->\r\n\r\n$$\r\n0.5 = {}\r\n$$\r\n<!--= 0.9 -->\r\n\r\n"
        "| 1 \\| 1 | {}<!--= 2 --> |\r\n|-|-|\r\nNo newline at the end"
    )
    path = course.write("lessons/a.md", text.format("0.50", "0.50", "50.0", "1,000", "−1", "−1", "0.5", "1"))
    said = course.run("check", "--fix")
    assert said.status == 0, said.text
    assert path.read_bytes().decode() == text.format("0.25", "0.75", "12.6", "12,346", "−2", "2", "0.9", "2")


def test_fix_leaves_what_it_cannot_mend(course):
    path = course.lesson("1<!--= 2 --> 1<!--= float('inf') --> so.<!--assert False -->")
    assert "2 problems" in course.fails("check", "--fix")
    assert path.read_text().startswith("2<!--= 2 --> 1<!--=")


@pytest.mark.parametrize("ascii_only", [True, False])
def test_fix_in_an_ipynb(course, ascii_only):
    def notebook(number):
        lines = ['😀 "1"\n', f"é 1 {number}<!--= 25 -->"]
        cells = [
            {"cell_type": "markdown", "metadata": {"source": "x"}, "source": source}
            for source in ("1", lines)
        ]
        return json.dumps({"cells": cells}, indent=3, ensure_ascii=ascii_only)

    path = course.write("lessons/a.ipynb", notebook("−1"))
    assert course.run("check", "--fix").status == 0
    assert path.read_bytes().decode() == notebook("25")


@pytest.mark.parametrize("seed", range(3))
def test_fix_changes_only_digits_and_then_passes(course, seed):
    rng = random.Random(seed)

    def claim():
        number = f"{rng.uniform(0, 10 ** rng.randrange(6)):{rng.choice(['', ','])}.{rng.randrange(4)}f}"
        wrap = rng.choice(["{}", "**{}**", "`{}`", "$x = {}$", "{}%", "(_{}_"])
        return (
            f"{rng.choice(['é', '12', number, '`c`'])}: {wrap.format(number)}<!--= {rng.uniform(0, 5000)} -->"
        )

    lines = [
        rng.choice(["", "- ", "> ", "## ", "> 1. "]) + " ".join(claim() for _ in range(3)) for _ in range(40)
    ]
    path = course.write("lessons/a.md", rng.choice(["\n", "\r\n"]).join(line + "\n" for line in lines))
    before = path.read_bytes()
    assert course.run("check").status == 1
    assert course.run("check", "--fix").status == 0
    assert re.sub(rb"[\d,]", b"", path.read_bytes()) == re.sub(rb"[\d,]", b"", before)
    assert re.findall(rb"<!--.*?-->", path.read_bytes()) == re.findall(rb"<!--.*?-->", before)


@pytest.mark.parametrize(
    "text",
    [
        r"$\frac{1}{2}$<!--= .5 -->",
        r"$1.2 \times 10^{-5}$<!--= 1.2e-5 -->",
        "$10^3$<!--= 1000 -->",
        "3/4<!--= .75 -->",
        "70%<!--= 70 -->",
        "1 000<!--= 2000 -->",
    ],
)
def test_fix_never_rewrites_a_part_of_a_number(course, text):
    path = course.lesson(text, "9/10<!--= 10 -->")
    assert "1 problem" in course.fails("check", "--fix")
    assert path.read_text().startswith(text)
