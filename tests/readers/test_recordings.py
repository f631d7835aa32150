import json

from inspector.model.calls import Input
from inspector.readers import read
from inspector.syntax.strict import is_strict


def decoded(arguments):
    text = arguments.exact().text
    if arguments.form == "free":
        return text
    return json.loads(text) if arguments.form != "lost" and is_strict(text) else None


def test_every_sample(shared_data):
    folder = shared_data / "samples"
    for line in (folder / "index.jsonl").read_text(encoding="utf-8").splitlines():
        known = json.loads(line)
        found = read([Input(known["file"], (folder / known["file"]).read_bytes())])
        calls = [(call.name, decoded(call.arguments)) for call in found.calls]
        assert calls == [(call["name"], call["arguments"]) for call in known["calls"]], known["file"]
        assert [tool.name for tool in found.tools] == known["tools"], known["file"]
