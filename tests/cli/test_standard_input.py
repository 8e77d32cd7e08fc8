"""`check` and `format` as filters."""

import io
import json

import pytest

from metadata_ls.cli.main import main
from metadata_ls.text import files

NAME = "source/tflite-metadata.json"
TIDY = '[\r\n  {\r\n    "name": "Größe",\r\n    "category": "Pool"\r\n  }\r\n]'.encode()
UNTIDY = TIDY.replace(b'"category": ', b'"category":')
TYPO = TIDY.replace(b"Pool", b"Pol")


@pytest.fixture
def pipe(tmp_path, monkeypatch, capsysbinary):
    monkeypatch.chdir(tmp_path)

    def pipe(content, *arguments, name=NAME):
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(content)))
        code = main([*arguments, *(["--stdin-filename", name] if name else []), "-"])
        out, err = capsysbinary.readouterr()
        return code, out, err.decode()

    return pipe


def test_check_reads_the_pipe_and_not_the_file_of_that_name(pipe, write):
    path = write(NAME, TIDY)
    assert main(["check", "--output-format", "github", NAME]) == 0
    code, out, _ = pipe(TYPO, "check", "--output-format", "json")
    assert (code, [(row["path"], row["line"]) for row in json.loads(out)]) == (1, [(str(path), 4)])


def test_the_name_finds_configuration_loaders_and_baseline(pipe, write, netron_dir):
    assert pipe(TYPO, "check")[0] == 1
    write("source/metadata-ls.toml", 'extra-categories = ["Pol"]')
    assert pipe(TYPO, "check")[0] == 0

    styles = (netron_dir / "grapher.css").read_text(encoding="utf-8")
    write("source/grapher.css", styles.replace("type-pool", "type-pond"))
    assert pipe(TIDY, "check")[0] == 1

    assert pipe(TIDY, "check", "--write-baseline", "known.json")[0] == 0
    write("source/metadata-ls.toml", 'baseline = "../known.json"')
    assert pipe(TIDY, "check")[0] == 0


def test_format_prints_only_the_text_and_writes_no_file(pipe, write):
    path = write(NAME, "[]")
    assert pipe(UNTIDY, "format") == pipe(TIDY, "format") == (0, TIDY, "")
    assert path.read_text() == "[]"


def test_fix_prints_the_text_and_reports_on_standard_error(pipe, tmp_path):
    code, out, err = pipe(TYPO, "check", "--fix", "--unsafe-fixes")
    assert (code, out, "Fixed 1." in err) == (0, TIDY, True)
    code, out, err = pipe(TYPO, "check", "--fix", "--output-format", "json")
    assert (code, out, json.loads(err)[0]["code"]) == (1, TYPO, "unknown-category")
    assert list(tmp_path.iterdir()) == []


def test_check_and_diff_flags_print_no_text(pipe):
    assert pipe(UNTIDY, "format", "--check")[:2] == (1, f"Would format {NAME}\n".encode())
    assert pipe(UNTIDY, "format", "--diff")[1].startswith(f"--- {NAME}\n".encode())


@pytest.mark.parametrize("command", [["format"], ["check", "--fix"]], ids=" ".join)
@pytest.mark.parametrize(
    ("content", "configuration", "name"),
    [
        pytest.param(b'[{"name": @}]', "", NAME, id="syntax error"),
        pytest.param(UNTIDY.decode().encode("latin-1"), "", NAME, id="not UTF-8"),
        pytest.param(UNTIDY * 50, "", NAME, id="too large"),
        pytest.param(UNTIDY, "rules = 1", NAME, id="faulty configuration"),
        pytest.param(UNTIDY, "", None, id="no name"),
    ],
)
def test_refused_text_is_passed_on(pipe, write, monkeypatch, command, content, configuration, name):
    monkeypatch.setattr(files, "MAX_FILE_SIZE", 1000)
    write("metadata-ls.toml", configuration)
    code, out, err = pipe(content, *command, name=name)
    assert (code > 0, out, bool(err)) == (True, content, True)


def test_excluded_text_is_passed_on(pipe, write):
    write("metadata-ls.toml", 'exclude = ["source"]')
    assert pipe(UNTIDY, "format")[:2] == (0, UNTIDY)


def test_standard_input_goes_with_no_other_path(pipe, write):
    path = write(NAME, UNTIDY)
    code, out, err = pipe(UNTIDY, "format", NAME)
    assert (code, out, "only path" in err, path.read_bytes()) == (2, UNTIDY, True, UNTIDY)
