import json

import pytest

from inspector.gates.explanation import explain, review_configs
from inspector.gates.setup import Setup
from inspector.model.calls import Arguments, Call, Input, Tool
from inspector.model.case import Case
from inspector.model.text import Passage


def as_text(value):
    return value if isinstance(value, str) else json.dumps(value, indent=1)


class Harness:
    """A harness with its configs, in /home/dev/shop. Each config's name starts with its scope: "user/config.toml"."""

    def __init__(self, key, configs=None, hook=None, **options):
        configs = configs or {}
        chosen = {"harness": key, "cwd": "/home/dev/shop", **options}
        boxes = {
            "permissions": tuple(Input(name, as_text(text)) for name, text in configs.items()),
            "hook": () if hook is None else (Input("hook", as_text(hook)),),
        }
        scopes = {f"gate-scope:{name}": name.partition("/")[0] for name in configs}
        self.setup = Setup(Case("inspect", boxes, {f"gate-{k}": v for k, v in chosen.items() if v} | scopes))

    @staticmethod
    def call(name, arguments, annotations=None, **fields):
        tool = Tool(name, "mcp", {"annotations": annotations}, lambda: Passage("{}"))
        sent = Arguments("value", arguments, lambda: Passage(json.dumps(arguments)))
        return Call(None, name, sent, "test", None if annotations is None else {name: tool}, **fields)

    def explain(self, name, /, annotations=None, **arguments):
        return explain(self.call(name, arguments, annotations), self.setup)

    def decide(self, name, /, annotations=None, **arguments):
        return self.setup.decide(self.call(name, arguments, annotations)).decision

    def shell(self, command, **more):
        name, argument = self.setup.gate_for(None).tools["shell"]
        return self.explain(name, **{argument: command}, **more)

    def run(self, command, **more):
        return self.shell(command, **more).ruling.decision

    @property
    def findings(self):
        """As (code, line) pairs."""
        return [(one.code, one.place and one.place.line) for one in review_configs(self.setup)[0].findings]


@pytest.fixture(scope="session")
def harness():
    return Harness
