"""Tell `$maths$` from money, and turn it into MathML."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from html import escape

import math_core

_DISPLAY = re.compile(r"\$\$((?:\\.|[^\\$]|\$(?!\$))++)\$\$", re.DOTALL)
_INLINE = re.compile(r"\$((?:\\.|[^\\$`])++)\$(?!\d)", re.DOTALL)
_PLAINLY_TEX = re.compile(r"\\[a-zA-Z]|[=^]|_[{\w]|^ [a-zA-Z] $")
# math-core would print the `[6pt]` of `\\[6pt]`.
_ROW_SPACING = re.compile(r"\\\\\[[-\d. ]+[a-z]{2}\]")
_TAG = re.compile(r"\\tag\b")


@dataclass(frozen=True)
class Formula:
    tex: str
    display: bool
    end: int


def formula_at(text: str, start: int) -> Formula | None:
    """The formula that the `$` at `start` opens, or None if it is just a dollar sign."""
    if match := _DISPLAY.match(text, start):
        return Formula(match[1], True, match.end())
    match = _INLINE.match(text, start)
    if not match or "<!--" in match[1] or "\n\n" in match[1]:
        return None
    tex = match[1]
    # `$5 or $` has a space inside a dollar sign. So has `$ \alpha $`, which Jupyter's users write.
    if tex != tex.strip() and (tex[0].isdigit() or not _PLAINLY_TEX.search(tex)):
        return None
    return Formula(tex, False, match.end())


@cache
def _converter() -> math_core.LatexToMathML:
    return math_core.LatexToMathML(fancy_error=False, allow_unreliable_rendering=True, global_group=True)


def mathml(tex: str, display: bool, complain: Callable[[str, int], None]) -> str:
    """Faulty maths is shown as its source, and `complain` gets the cause and the line within it."""
    tex = _ROW_SPACING.sub(r"\\\\", tex)
    numbered = display and _TAG.search(tex) and not re.match(r"\s*\\begin\{(?!aligned|split)", tex)
    source = rf"\begin{{equation}}{tex}\end{{equation}}" if numbered else tex
    try:
        markup = _converter().convert_with_local_state(source, displaystyle=display)
    except math_core.LatexError as error:
        position, _, cause = str(error).partition(": ")
        line = source.count("\n", 0, int(position)) if position.isdecimal() else 0
        complain(f"faulty maths: {cause or position}", line)
        return f"<code>{escape(tex)}</code>"
    # MathML takes text for spacing, and so would set `\text{a} + \text{b}` as a sign with no operands.
    markup = re.sub(r"<mtext>([^<]*\w[^<]*)</mtext>", r'<mi mathvariant="normal">\1</mi>', markup)
    # A wide formula scrolls, so the keyboard must be able to reach it.
    return f'<span class="course-display" tabindex="0">{markup}</span>' if display else markup


def text_with_maths(text: str, complain: Callable[[str, int], None]) -> str:
    """HTML for text in which nothing is special but maths."""
    html, done = [], 0
    for dollar in re.finditer(r"\\?\$", text):
        if dollar.start() < done:
            continue
        formula = formula_at(text, dollar.start())
        html.append(escape(text[done : dollar.start()]))
        html.append(mathml(formula.tex, formula.display, complain) if formula else "$")
        done = formula.end if formula else dollar.end()
    return "".join(html) + escape(text[done:])
