"""Finds every text to translate. `python -m tests.catalogue` brings assets/locale/ja.po up to date."""

import ast

from babel.messages import Catalog, pofile

from engine.experiment.lessons import guide_entries
from engine.scenarios import SCENARIOS
from tests.helpers import ROOT

JAPANESE = ROOT / "assets" / "locale" / "ja.po"


def messages():
    """Each text, or (singular, plural), and the first file that it stands in."""
    found = {}
    for path in sorted([*ROOT.glob("engine/**/*.py"), *ROOT.glob("gui/**/*.py")]):
        calls = [node for node in ast.walk(ast.parse(path.read_text("utf-8"))) if isinstance(node, ast.Call)]
        for call in sorted(calls, key=lambda node: node.lineno):
            name = getattr(call.func, "id", "")
            if name in ("tr", "N_", "trn") and isinstance(call.args[0], ast.Constant):
                text = (call.args[0].value, call.args[1].value) if name == "trn" else call.args[0].value
                found.setdefault(text, path.relative_to(ROOT).as_posix())
    for name in SCENARIOS:
        for entry in guide_entries(name):
            for text in (entry["predict"], entry["action"], entry["saw"]):
                found.setdefault(text, f"assets/guides/{name}.toml")
    return found


def translations():
    with JAPANESE.open("rb") as file:
        return {message.id: message.string for message in pofile.read_po(file) if message.id}


def write(known):
    catalogue = Catalog("ja")
    for text, path in messages().items():
        catalogue.add(
            text, known.get(text, ("",) if isinstance(text, tuple) else ""), [(path, None)]
        ).flags.clear()
    with JAPANESE.open("wb") as file:
        file.write(b'msgid ""\nmsgstr ""\n"Language: ja\\n"\n"Content-Type: text/plain; charset=utf-8\\n"\n')
        file.write(b'"Plural-Forms: nplurals=1; plural=0;\\n"\n\n')
        pofile.write_po(file, catalogue, width=0, omit_header=True)


if __name__ == "__main__":
    write(translations())
