"""A file is read in pieces, and nothing shows where one of them ends."""

import pytest

from metadata_ls.text import files
from metadata_ls.text.buffer import TextBuffer

TEXT = "\ufeff[\r\n" + '  { "name": "a→😀" },\r\n' * 5 + "  {}\r]"


@pytest.fixture(params=range(1, 12))
def path(request, monkeypatch, tmp_path):
    monkeypatch.setattr(files, "_PIECE_SIZE", request.param)
    return tmp_path / "caffe-metadata.json"


def test_the_pieces_part_no_character_and_no_line_end(path):
    path.write_bytes(TEXT.encode())
    pieces = files.read_pieces(path)
    assert len(pieces) > 2 and "".join(pieces) == TEXT
    assert TextBuffer(*pieces).position(len(TEXT)) == (7, 1)
    assert files.saved_form(path) == (True, None)


def test_a_wrong_byte_is_placed_in_the_whole_text(path):
    path.write_bytes(TEXT.encode() + b"\xe9")
    with pytest.raises(files.NotUtf8Error) as refusal:
        files.read(path)
    assert refusal.value.valid_start == TEXT
    assert files.saved_form(path) == (True, files.WrongEncoding(len(TEXT), 0xE9))


def test_an_empty_file_gives_an_empty_buffer(path):
    path.write_bytes(b"")
    assert TextBuffer(*files.read_pieces(path)).text == ""
