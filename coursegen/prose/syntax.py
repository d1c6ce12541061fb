"""The CommonMark parser, taught maths and callouts, and to note where inline things stand."""

import re
from collections.abc import Callable
from functools import cache

from markdown_it import MarkdownIt, rules_block, rules_inline
from markdown_it.rules_block import StateBlock
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from coursegen.formulas import formula_at

_CALLOUT = re.compile(r"\[!([A-Za-z-]+)\](?![(\[])[ \t]*(.*)\n?")
_OPTION = re.compile(r"\[([ xX]?)\](?:\s+|$)")
_ENVIRONMENT = re.compile(r"\\begin\{([a-zA-Z]+\*?)\}")
_LONGEST_FORMULA = 100  # lines. A longer `$$` formula is still found, within its paragraph.

InlineRule = Callable[[StateInline, bool], bool]


@cache
def parser() -> MarkdownIt:
    md = MarkdownIt("commonmark", {"xhtmlOut": False}).enable(["table", "strikethrough"])
    interrupts = ["paragraph", "reference", "blockquote", "list"]
    md.block.ruler.before("table", "maths", _maths_block, {"alt": interrupts})
    md.block.ruler.at("reference", _reference)
    md.core.ruler.after("block", "callouts", _callouts)
    md.inline.ruler.before("escape", "dollar", _dollar)
    md.inline.ruler.before("autolink", "comment", _comment)
    md.inline.ruler.at("link", _spanned(rules_inline.link, "link_open"))
    md.inline.ruler.at("image", _spanned(rules_inline.image, "image"))
    md.inline.ruler.at("html_inline", _spanned(rules_inline.html_inline, "html_inline"))
    return md


def blocks(text: str, env: dict[str, object] | None = None) -> list[Token]:
    """The block structure alone, which is quick to find."""
    tokens: list[Token] = []
    parser().block.parse(text, parser(), {} if env is None else env, tokens)
    return tokens


def siblings(tokens: list[Token]) -> list[list[Token]]:
    """Split a run of tokens into its outermost blocks."""
    groups: list[list[Token]] = []
    depth = 0
    for token in tokens:
        if depth == 0:
            groups.append([])
        groups[-1].append(token)
        depth += token.nesting
    return groups


def lines_of(token: Token) -> range:
    return range(*token.map) if token.map else range(0)


def _maths_block(state: StateBlock, first: int, last: int, silent: bool) -> bool:
    """Display maths on lines of its own, which must not be read as lists or headings."""

    def line(number: int) -> str:
        return state.src[state.bMarks[number] + state.tShift[number] : state.eMarks[number]].rstrip()

    if state.is_code_block(first) or not line(first).startswith(("$$", "\\begin{")):
        return False
    environment = _ENVIRONMENT.match(line(first))
    closer = rf"\end{{{environment[1]}}}" if environment else "$$"
    body = []
    for number in range(first, min(last, first + _LONGEST_FORMULA)):
        text = line(number).removeprefix("$$") if number == first else line(number)
        if number > first and (not text or state.sCount[number] < state.blkIndent):
            return False
        before, closed, after = text.partition(closer)
        body.append(before + (closed if environment else ""))
        if closed:
            if after:
                return False
            if not silent:
                token = state.push("maths_block", "", 0)
                token.content, token.map = "\n".join(body), [first, number + 1]
                state.line = number + 1
            return True
    return False


def _reference(state: StateBlock, first: int, last: int, silent: bool) -> bool:
    """A footnote would vanish if it were taken for the definition of a link."""
    is_footnote = state.src.startswith("[^", state.bMarks[first] + state.tShift[first])
    return not is_footnote and rules_block.reference(state, first, last, silent)


def _callouts(state: StateCore) -> None:
    """Move `[!KIND] title` out of a quote's text, and `[x]` out of a quiz's options."""
    tokens: list[Token] = []
    quotes: list[Token] = []
    for token in state.tokens:
        if token.type == "blockquote_open":
            quotes.append(token)
        elif token.type == "blockquote_close":
            quotes.pop()
        elif token.type == "inline" and quotes and tokens[-1].type == "paragraph_open":
            holder, start = tokens[-2], lines_of(token).start
            if holder is quotes[-1] and (marker := _CALLOUT.match(token.content)):
                holder.meta.update(kind=marker[1].lower(), line=start)
                title = Token("inline", "", 0, content=marker[2], map=[start, start + 1], children=[])
                tokens.insert(-1, title)
                token.content, token.map = token.content[marker.end() :], [start + 1, lines_of(token).stop]
            elif (
                quotes[-1].meta.get("kind") == "quiz"
                and holder.type == "list_item_open"
                and holder.level == quotes[-1].level + 2
                and (box := _OPTION.match(token.content))
            ):
                holder.meta["right"] = box[1].lower() == "x"
                token.content = token.content[box.end() :]
                token.map = [start + box[0].count("\n"), lines_of(token).stop]
        tokens.append(token)
    state.tokens = tokens


def _dollar(state: StateInline, silent: bool) -> bool:
    start = state.pos
    if not state.src.startswith(("$", "\\$"), start):
        return False
    formula = formula_at(state.src, start)
    if formula and formula.end <= state.posMax:
        _push(state, silent, "maths", formula.end, formula.tex, display=formula.display)
    else:
        _push(state, silent, "dollar", state.src.index("$", start) + 1, "$")
    return True


def _comment(state: StateInline, silent: bool) -> bool:
    if not state.src.startswith("<!--", state.pos):
        return False
    close = state.src.find("-->", state.pos + 2)
    end = close + 3 if close >= 0 else state.posMax
    _push(state, silent, "comment", end, state.src[state.pos : end])
    return True


def _push(state: StateInline, silent: bool, kind: str, end: int, content: str, **meta: bool) -> None:
    if not silent:
        token = state.push(kind, "", 0)
        token.content = content
        token.meta.update(meta, start=state.pos, end=end)
    state.pos = end


def _spanned(rule: InlineRule, kind: str) -> InlineRule:
    def noting_span(state: StateInline, silent: bool) -> bool:
        start, known = state.pos, len(state.tokens)
        if not rule(state, silent):
            return False
        if not silent:
            token = next(token for token in state.tokens[known:] if token.type == kind)
            token.meta.update(start=start, end=state.pos)
            if kind != "html_inline":
                token.meta["text_end"] = state.md.helpers.parseLinkLabel(state, start + (kind == "image"))
        return True

    return noting_span
