"""What cells show, and what must stay text or stay out."""

import json
import random
import sys
import zipfile

import pytest

PLOT = "import matplotlib.pyplot as plt, numpy as np\n"
NASTY = "<script>alert(1)</script> ``` $a$ # x {{ x }} &amp; </pre>"


def test_every_kind_of_output_in_order(course):
    course.code(
        "import os, sys, io, PIL.Image, pandas as pd\n"
        "from IPython.display import HTML, Markdown, Math, SVG, display, clear_output\n"
        "print('gone'); clear_output()\n"
        "print('one'); os.write(1, b'two\\n'); print('three', file=sys.stderr)\n"
        "display(HTML('<b>four</b>'), Markdown('*five* $x$'), Math(r'\\frac{6}{7}'))\n"
        "display(PIL.Image.new('RGB', (4, 2)), SVG('<svg></svg>'))\n"
        "display('old', display_id=True).update('new')\n"
        "pd.DataFrame({'a': [1]})",
        options='alt="Pictures"',
    )
    items = course.build().select(".course-results > *")
    assert [item.text.strip() for item in items[:-1]] == [
        "one\ntwo",
        "three",
        "four",
        "five x",
        "67",
        "",
        "",
        "'new'",
    ]
    assert items[2].b and items[3].em and items[3].math and items[4].mfrac and items[-1].table
    assert (items[5].img["width"], items[5].img["height"]) == ("4", "2")


def test_text_stays_text(course):
    course.lesson(
        "# A <script>alert(1)</script> {{ title }}",
        course.cell(f"print('\\x1b[31m' + {NASTY.replace('```', '~')!r}.replace('~', '`' * 3) + '\\x1b[0m')"),
        course.cell(
            f"{PLOT}plt.title('<script>');", 'alt="\\"><script>" caption="<script> *a* $5 or $10 $\\\\beta$"'
        ),
    )
    assert course.output() == NASTY
    page = course.page()
    assert page.h1.text == "A <script>alert(1)</script> {{ title }}#"
    assert (page.img["alt"], page.figcaption.text) == ('"><script>', "<script> *a* $5 or $10 β")
    assert not page.select("script")
    assert not any(
        b"<script>alert" in data for name, data in course.built().items() if name.endswith((".html", ".svg"))
    )


@pytest.mark.parametrize("seed", range(2))
def test_any_printed_text_comes_out_unchanged(course, seed):
    rng = random.Random(seed)
    parts = [
        *"<>&\"'`$#*_\\{}[]|~ \t\né😀",
        "```",
        "<!--",
        "-->",
        "</samp>",
        "\n\n",
        "&lt;",
        "{%",
        "\x02",
        " at 0x123456>",
    ]
    texts = ["".join(rng.choices(parts, k=rng.randrange(1, 40))) for _ in range(60)]
    course.code(*(f"print({text!a})" for text in texts))
    assert course.run("export", "out").status == 0
    shown = course.build().select(".course-output samp")
    # BeautifulSoup keeps white space only inside <pre>, as a browser does.
    assert [block.text for block in shown] == texts


def test_tags(course):
    tags = ["hide-input", "hide-output", "remove-input", "remove-output", "remove-cell", "hide-cell"]
    cells = [course.cell(f"print('OUT{i}'.lower())", f'tags=["{tag}"]') for i, tag in enumerate(tags)]
    course.lesson(
        *cells,
        course.cell("silent = 1"),
        course.cell("{}['k']", 'tags=["raises-exception"]'),
        course.cell("'after'"),
    )
    page = course.build()
    for word in ("OUT2", "out3", "OUT4", "out4"):
        assert word not in page.text
    folded = "".join(fold.extract().text for fold in page.select("details"))
    assert all(word in folded for word in ("OUT0", "out1", "OUT5", "out5"))
    assert all(
        word in page.text
        for word in ("out0", "OUT1", "out2", "OUT3", "silent = 1", "KeyError: 'k'", "'after'")
    )
    assert sum(cell["cell_type"] == "code" for cell in course.notebook()["cells"]) == 9


def test_no_built_file_names_this_machine(course):
    course.write(
        "helper.py", "import warnings\ndef f():\n    warnings.warn('careful')\n    open(__file__ + '.no')"
    )
    course.code(
        "import helper, numpy\nnumpy.log(0)\nhelper.f()",
        "import json\njson.loads('')",
        options='tags=["raises-exception"]',
    )
    output = course.output()
    assert all(
        part in output
        for part in ("UserWarning: careful", "divide by zero", "helper.py, line 4", "json/decoder.py")
    )
    for name, data in course.built().items():
        assert not any(path.encode() in data for path in (str(course.root), sys.prefix, sys.base_prefix)), (
            name
        )


def test_figures(course):
    course.code(
        f"{PLOT}plt.plot([1, 2]); plt.xlabel('a label'); plt.show(); plt.figure().add_subplot();",
        "plt.imshow([[0, 1]]);",
        "plt.scatter(*np.random.default_rng(0).normal(size=(2, 100_000)), s=2, alpha=.3);",
    )
    pictures = course.build().select(".course-figure")
    assert course.said.count("warning: this figure has no alt text") == 3
    assert ["course-invertible" in picture["class"] for picture in pictures] == [True, True, False, True]
    files = [(course.root / "site/lessons/a" / picture.img["src"]).read_bytes() for picture in pictures]
    assert b">a label</text>" in files[0]
    assert files[3].startswith(b"RIFF") and len(files[3]) < 100_000


def test_a_legend_outside_the_axes_is_not_cut_off(course):
    course.code(f"{PLOT}plt.plot([1]);", "plt.plot([1], label='x' * 30); plt.legend(loc=(1.1, 0));")
    plain, wide = (int(img["width"]) for img in course.build().select("img"))
    assert wide > plain + 250


def test_the_search_index_has_prose_and_code_but_no_answers(course):
    course.lesson(
        "# T\n\nProseword.",
        course.cell("codeword = 1\nprint('long' + 'output\\n' * 500)"),
        course.cell(
            f"from IPython.display import HTML\n{PLOT}display(HTML('<div><div></div>html' + 'word</div>'))\nplt.title('figure' + 'word');"
        ),
        "> [!QUIZ]\n> Questionword?\n> - [x] optionword\n>   - explanationword\n> - [ ] b",
        course.exercise("x = 0", "x = 'solutionword'", "assert x"),
        "Lastword.",
    )
    course.build()
    index = course.built()["search/search_index.json"].decode()
    assert all(word in index for word in ("Proseword", "codeword", "Questionword", "Lastword"))
    assert not any(
        word in index
        for word in ("longoutput", "htmlword", "figureword", "optionword", "explanationword", "solutionword")
    )


@pytest.mark.parametrize("share", [["."], ["lessons", "data"]])
def test_share_never_copies_what_is_private(course, share):
    course.configure(share=share, solutions=False)
    for name in (
        ".env",
        "data/.key",
        "lessons/.git/x",
        "data/venv/pyvenv.cfg",
        "lessons/a.md~",
        "lessons/.ipynb_checkpoints/a.md",
    ):
        course.write(name, "SECRET")
    course.write("data/d.csv", "1")
    course.write("lessons/helper.py", "")
    course.write("lessons/c.ipynb", '{"cells": [], "metadata": {"jupytext": {"formats": "ipynb,Rmd"}}}')
    course.write("lessons/c.Rmd", "SECRET")
    course.lesson("---\ndraft: true\n---\nSECRET", name="draft.md")
    course.write("lessons/b.py", "# %%\n1\n# %% [markdown]\n# <!-- SECRET -->\n")
    source = course.lesson(
        course.exercise("x = 0", "x = 'SECRET'", "assert x"),
        '<!-- #region tags=["solution"] -->\nSECRET\n<!-- #endregion -->',
    )
    (course.root / "data/alias.txt").symlink_to(source)
    for _ in range(2):  # The second time, the site and the cache are there to be picked up.
        course.build()
    assert course.run("notebooks", "../notebooks").status == course.run("export", "../export").status == 0
    files = {**course.built(), **course.built("../notebooks"), **course.built("../export")}
    for archive in ("course.zip", "assets/course/shared.zip"):
        with zipfile.ZipFile(course.root / "site" / archive) as opened:
            files |= {f"{archive}/{name}": opened.read(name) for name in opened.namelist()}
            names = set(opened.namelist()) - {"mkdocs.yml"}
    assert names == {"data/d.csv", "lessons/helper.py"}
    assert [name for name, data in files.items() if b"SECRET" in data and not name.endswith(".map")] == []


@pytest.mark.parametrize("entry", ["../outside", "data", "missing"])
def test_share_must_stay_inside_the_course(course, entry):
    (course.root / "data").mkdir()
    (course.root / "data/link").symlink_to(course.write("../outside/x", "secret").parent)
    course.configure(share=[entry])
    assert f"mkdocs.yml:7: `share` lists {entry}, wh" in course.fails()


def test_docs_pages_keep_materials_syntax_and_gain_maths_and_references(course):
    course.write(
        "lib.py",
        'def half(n: int, *, by: int = 2):\n    """Half of `n`.\n\n    >>> half(2)\n    1\n    """\n    return n // by\n',
    )
    course.write(
        "docs/page.md",
        '# P\n\n!!! tip\n    $a_1 * b_2 * [c]$ costs $5 or \\$10\n\n=== "Tab"\n    `$x$`\n\n<!--api lib.py -->\n',
    )
    page = course.build("page")
    assert page.select_one(".admonition.tip p math").text == "a1∗b2∗[c]"
    assert "costs $5 or $10" in page.text and page.select_one(".tabbed-set code").text == "$x$"
    assert [block.text for block in page.select(".course-api pre")][:2] == [
        "half(n, *, by=2)",
        ">>> half(2)\n1",
    ]
    assert "return n // by" in page.details.text
    course.write("lib.py", "def other(): ...")
    assert "other" in course.build("page").h2.text


def test_an_authors_theme_settings_win(course):
    course.lesson("# T")
    course.build()
    html = course.built()["lessons/a/index.html"].decode()
    assert "fonts.googleapis" not in html and 'data-md-color-scheme="slate"' in html
    course.configure(
        {"theme": {"name": "material", "font": {"text": "Roboto"}, "palette": {"primary": "teal"}}}
    )
    course.build()
    html = course.built()["lessons/a/index.html"].decode()
    assert "family=Roboto" in html and "slate" not in html
    assert json.loads(course.built()["assets/course/course.json"])["runtime"].endswith(
        "/pyodide/v314.0.8/full/"
    )
