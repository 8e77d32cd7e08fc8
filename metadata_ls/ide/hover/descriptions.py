"""Shortens an entry's Markdown description for a hover, and keeps only safe formatting.

Paragraphs, lists, code, emphasis and web links are kept. Formulas are shown as code, and images and
HTML tags are removed.
"""

import re
from collections.abc import Iterator
from enum import Enum, auto
from functools import cache, lru_cache
from inspect import cleandoc
from itertools import groupby
from typing import TYPE_CHECKING, NamedTuple

from metadata_ls.ide.markup import Markup

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.rules_inline import StateInline
    from markdown_it.token import Token

_MOST_READ = 2000
_MOST_BLOCKS = 4
_MOST_CODE_LINES = 4
# When a description is cut to a number of characters, each paragraph or list item is charged this
# many more, since its last line and the gap below it take up room too.
_BLOCK_COST = 50
# A description in which this finds nothing is plain text. It is not given to the Markdown parser,
# which is slow to import.
_MAY_BE_MARKDOWN = r"[\\`*_\[<&$|\n\r\0]|:[:/]|^\W|^\d"
_SPHINX_FORMULA = r"(?m)^ *\.\. math::\s*((?:[^\n]*\S[^\n]*\n?)+)"
_SPHINX_NOTE = r"(?m)^ *\.\. (?:version)?(\w+)::"
_LINK_DEFINITION = r"(?m)^ *\[[^\]\n]{1,80}\]: *\S{1,300}$"
# Matches a `<details>` section, which is dropped because it is folded away and holds examples.
_DETAILS = r"(?ms)^ *<details\b.*?(?:</details>|\Z)"
# Matches a formula as TeX, TensorFlow, Doxygen or Sphinx write it, and bare TeX commands.
_FORMULA = r"""(?xs)
       \$\$(.+?)\$\$ | \$(?=\S)([^$]+)(?<=\S)\$(?!(?!th\b)\w) | \$\ ([^$]+)\ \$(?!\w)
      | \\\\?\((.+?)\\\\?\) | \\\\\[(.+?)\\\\\]
      | \\f\[(.+?)\\f\] | \\f\$(.+?)\\f\$ | :[a-z]{2,8}:`~?([^`]+)`
      | (\\[a-z]{3,12}\{[^\n`]{,200}\}) | (\\(?:sum|prod|times|cdot))\b"""
# Matches the HTML tags to remove from a description. Only well-known tag names are listed, so that
# text such as `Tensor<float>` or `<T>` stays.
_HTML = r"""(?xs)
       </?(br|p|div|li|tr|hr|d[dt]|blockquote|details|summary)\b[^<>]*>
      | </?(?:a|b|i|u|em|strong|code|pre|tt|kbd|su[bp]|small|span|font|center|img|[dou]l
            |t[dh]|thead|tbody|table|h\d)
        (?:\s[^<>]*=[^<>]*)?/?>
      | <!--.*?-->"""
_WEB_ADDRESS = r"(?i)https?://"
_BARE_ADDRESS = r"""(https?://[^\s<>()"]*[\w/])"""
# Matches the punctuation that ends a sentence, but not the dot of "e.g.", "etc." or "et al.".
_SENTENCE_END = r"(?<!\b\w\.\w)(?<!\betc)(?<!\bal)(?<!\bvs)(?<!\bcf)(?<!\.)[.!?](?= |$)"
_EMPHASISED = r"[^\W_](?:.*[^\W_])?"


class BlockKind(Enum):
    PARAGRAPH = auto()
    HEADING = auto()
    ITEM = auto()
    CODE = auto()
    TABLE = auto()


class Run(NamedTuple):
    """A stretch of text that has the same formatting throughout."""

    text: str
    is_code: bool = False
    emphasis: str = ""
    """Holds the Markdown marker around the text: `*` for italics, `**` for bold, or nothing."""
    address: str = ""


class Block(NamedTuple):
    """A paragraph, heading, list item, code block or table of a description."""

    kind: BlockKind
    runs: tuple[Run, ...]

    @property
    def text(self) -> str:
        return "".join(run.text for run in self.runs)

    def sentence_ends(self) -> list[int]:
        prose = "".join("x" * len(run.text) if run.is_code else run.text for run in self.runs)
        return [end.end() for end in re.finditer(_SENTENCE_END, prose)]

    def until(self, end: int) -> "Block":
        runs = []
        for run in self.runs:
            if end > 0:
                runs.append(run._replace(text=run.text[:end]))
            end -= len(run.text)
        return Block(self.kind, tuple(runs))


def excerpt(description: str, room: int, markup: Markup, may_be_empty: bool = False) -> str:
    """Returns the start of a description that fits in `room` characters, in whole sentences.

    A first sentence that is too long is cut. An ellipsis shows that something was left out.
    """
    link_targets = re.compile(_LINK_DEFINITION).findall(description, _MOST_READ, 10 * _MOST_READ)
    blocks = read("\n\n".join([description[:_MOST_READ], *link_targets]))
    kept: list[Block] = []
    for block in blocks[:_MOST_BLOCKS]:
        is_bulky = block.kind is BlockKind.TABLE or block.text.count("\n") >= _MOST_CODE_LINES
        if len(block.text) <= room and not is_bulky:
            kept.append(block)
            room -= len(block.text) + _BLOCK_COST
            continue
        ends = [] if is_bulky else [end for end in block.sentence_ends() if end <= room]
        if ends and block.kind is not BlockKind.CODE:
            kept.append(block.until(ends[-1]))
        elif not (kept or is_bulky or may_be_empty):
            last_blank = block.text.rfind(" ", 0, room)
            kept.append(block.until(last_blank if last_blank > 0 else room - 1))
        break
    if kept == blocks and len(description) <= _MOST_READ:
        return written(kept, markup)
    return written(_ending_in_ellipsis(kept, blocks), markup)


def _ending_in_ellipsis(kept: list[Block], blocks: list[Block]) -> list[Block]:
    """Appends an ellipsis to the paragraphs kept from a description, to show that it goes on.

    First it drops what would be a poor ending: half of a list, or a heading with nothing below it.
    """
    while len(kept) > 1:
        last, following = kept[-1], blocks[len(kept) : len(kept) + 1]
        is_half_a_list = following and last.kind is following[0].kind is BlockKind.ITEM
        if not (is_half_a_list or _is_announcement(last)):
            break
        kept = kept[:-1]
    if not kept:
        return []
    *before, last = kept
    if last.kind is BlockKind.CODE:
        return [*kept, Block(BlockKind.PARAGRAPH, (Run("…"),))]
    if last.text.endswith(":"):
        last = last.until(max(last.sentence_ends(), default=len(last.text) - 1))
    return [*before, last._replace(runs=(*last.runs, Run(" …")))]


def _is_announcement(block: Block) -> bool:
    is_label = all(run.emphasis == "**" for run in block.runs)
    return block.kind is BlockKind.HEADING or is_label or block.text.endswith(":")


def written(blocks: list[Block], markup: Markup) -> str:
    """Renders the blocks of a description as Markdown or plain text for the editor."""
    text = ""
    for number, block in enumerate(blocks):
        if number:
            text += "\n" if block.kind is blocks[number - 1].kind is BlockKind.ITEM else "\n\n"
        if block.kind is BlockKind.CODE:
            text += markup.block(block.text)
            continue
        if block.kind is BlockKind.ITEM:
            text += "- "
        text += "".join(_written_run(run, markup) for run in block.runs)
    return text


def _written_run(run: Run, markup: Markup) -> str:
    if run.is_code:
        text = markup.code(run.text)
    elif run.emphasis and markup.markdown and (words := re.search(_EMPHASISED, run.text)):
        # Markdown may not take a `*` next to punctuation as emphasis, as in `a*(b)*`. So leading
        # and trailing punctuation is put outside the asterisks.
        before, after = run.text[: words.start()], run.text[words.end() :]
        inside = run.emphasis + markup.text(words[0]) + run.emphasis
        text = markup.spaced(before) + inside + markup.spaced(after)
    else:
        text = markup.spaced(run.text)
    return markup.link(text, run.address)


@lru_cache(maxsize=128)
def read(description: str) -> list[Block]:
    """Parses a Markdown description into blocks of formatted text."""
    if not re.search(_MAY_BE_MARKDOWN, description):
        return list(_paragraphs(BlockKind.PARAGRAPH, [Run(description)]))
    source = re.sub(
        _SPHINX_FORMULA, lambda found: f"$${found[1].strip()}$$\n", cleandoc(description)
    )
    source = re.sub(_DETAILS, "", source)
    source = re.sub(_SPHINX_NOTE, lambda found: f"**{found[1].capitalize()}:**", source)
    blocks: list[Block] = []
    kind, in_table = BlockKind.PARAGRAPH, False
    for token in _parser().parse(source):
        if token.type in ("table_open", "table_close"):
            in_table = token.type == "table_open"
            if in_table:
                blocks.append(Block(BlockKind.TABLE, ()))
        elif token.type in ("heading_open", "list_item_open"):
            kind = BlockKind.HEADING if token.type == "heading_open" else BlockKind.ITEM
        elif token.type in ("fence", "code_block") and token.content.strip():
            blocks.append(Block(BlockKind.CODE, (Run(token.content.expandtabs(4).rstrip(), True),)))
        elif token.type == "inline" and not in_table:
            blocks += _paragraphs(
                kind, list(_runs(token.children or [], kind is BlockKind.HEADING))
            )
            kind = BlockKind.PARAGRAPH
    return blocks


def _runs(tokens: list["Token"], is_heading: bool) -> Iterator[Run | None]:
    """Yields the formatted pieces of a paragraph, and None at each line break."""
    emphases, address = ["**" if is_heading else ""], ""
    for token, following in zip(tokens, [*tokens[1:], None], strict=False):
        if token.type in ("em_open", "strong_open"):
            emphases.append("*" if token.type == "em_open" else "**")
        elif token.type in ("em_close", "strong_close"):
            emphases.pop()
        elif token.type in ("link_open", "link_close"):
            target = str(token.attrGet("href") or "")
            address = target if re.match(_WEB_ADDRESS, target) else ""
        elif token.type == "code_inline":
            yield Run(token.content.strip(), True, "", address)
        elif token.type == "text":
            for number, part in enumerate(re.split(_BARE_ADDRESS, token.content)):
                yield Run(part, False, emphases[-1], address or (part if number % 2 else ""))
        elif token.type == "hardbreak":
            yield None
        elif token.type == "softbreak":
            # A line that begins in bold, such as "**Note:** ...", starts a new thought, so the line
            # break before it is kept. The parser shows such a line by an empty text token.
            is_label = following is not None and not following.content and following.type == "text"
            yield None if is_label else Run(" ", False, emphases[-1], address)


def _paragraphs(kind: BlockKind, runs: list[Run | None]) -> Iterator[Block]:
    for is_break, line in groupby(runs, key=lambda run: run is None):
        if is_break:
            continue
        filled = (run for run in line if run and run.text)
        joined = [
            Run(re.sub(r"\s+", " ", "".join(run.text for run in alike)), *look)
            for look, alike in groupby(filled, key=lambda run: run[1:])
        ]
        if joined:
            joined[0] = joined[0]._replace(text=joined[0].text.lstrip())
            joined[-1] = joined[-1]._replace(text=joined[-1].text.rstrip())
        if any(run.text for run in joined):
            yield Block(kind, tuple(run for run in joined if run.text))
            kind = BlockKind.PARAGRAPH


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    class Parser(MarkdownIt):
        def validateLink(self, url: str) -> bool:
            """Lets the parser accept a link of any scheme, even `javascript:`.

            A refused link would show up as raw `[text](address)`. This is safe because `_runs`
            later keeps only http and https addresses.
            """
            return True

    parser = Parser("commonmark", {"html": False}).enable("table")
    parser.inline.ruler.before("escape", "formula", _formula)
    parser.inline.ruler.before("autolink", "tag", _tag)
    return parser


def _formula(state: "StateInline", silent: bool) -> bool:
    found = re.compile(_FORMULA).match(state.src, state.pos, state.posMax)
    if found is None:
        return False
    if not silent:
        state.push("code_inline", "code", 0).content = found[found.lastindex or 0]
    state.pos = found.end()
    return True


def _tag(state: "StateInline", silent: bool) -> bool:
    found = re.compile(_HTML).match(state.src, state.pos, state.posMax)
    if found is None:
        return False
    if found[1] and not silent:
        state.push("hardbreak", "br", 0)
    state.pos = found.end()
    return True
