"""Broken arguments, by kind: the exact faults, and the exact value that was meant."""

import json

import pytest

from inspector.model.values import same_json
from inspector.syntax.repair import repair


def tool(required, **types):
    properties = {
        key: {"type": "array", "items": kind[0]} if isinstance(kind, list) else {"type": kind}
        for key, kind in types.items()
    }
    return {"type": "object", "properties": properties, "required": required.split(), "additionalProperties": False}


TEXT = {"type": "string"}
WRITE = tool("path content", path="string", content="string")
EDIT = tool("old new", old="string", new="string", all="boolean")
OPEN = tool("path", path="string", limit="integer")
SHELL = tool("command", command="string", seconds="integer", detach="boolean")
FIND = tool("pattern", pattern="string", globs=[TEXT], fold="boolean")
TOWN = tool("town", town="string", days="integer")
SHIP = tool("zip kg", zip="string", kg="number")
STEPS = tool("steps", steps=[TEXT])
JOBS = tool("jobs", jobs=[tool("name", name="string", state="string")], owner="string")
NONE = tool("")

# Each case: schema, text, the codes of its faults in order, and the value meant (None: there is no honest fix).
# A "!" before the codes means that the fix is safe.
# fmt: off
COMMAS = [
    (TOWN, '{"town": "a,}", "days": 2,}', "!trailing-comma", {"town": "a,}", "days": 2}),
    (FIND, '{"pattern": ",]", "globs": ["a", "b",\n],\n}', "!trailing-comma", {"pattern": ",]", "globs": ["a", "b"]}),
    (TOWN, '{, "town": "Rome",, "days": 2}', "!extra-comma", {"town": "Rome", "days": 2}),
    (TOWN, '{"town": "Rome" "days": 2}', "!missing-comma", {"town": "Rome", "days": 2}),
    (TOWN, '{"town":"Rome""days":2}', "!missing-comma", {"town": "Rome", "days": 2}),
    (TOWN, '{"days":2"town":"Rome"}', "!missing-comma", {"town": "Rome", "days": 2}),
    (STEPS, '{"steps": ["a b" "c"\n"d"]}', "missing-comma", {"steps": ["a b", "c", "d"]}),
    (STEPS, '{"steps": ["a",, "b"]}', "extra-comma", {"steps": ["a", "b"]}),
    (JOBS, '{"jobs": [{"name": "a"} {"name": "b"}]}', "missing-comma", {"jobs": [{"name": "a"}, {"name": "b"}]}),
    (JOBS, '{"jobs": [{"name": "a"}{"name": "b"}]}', "missing-comma", {"jobs": [{"name": "a"}, {"name": "b"}]}),
    (FIND, '{"globs": ["a"] "pattern": "b"}', "!missing-comma", {"globs": ["a"], "pattern": "b"}),
    (None, "[1 2 3]", "missing-comma", [1, 2, 3]),
    (TOWN, '{"town": "a; b"; "days": 2}', "!wrong-separator", {"town": "a; b", "days": 2}),
    (TOWN, '{"town"："北京，中国"，"days"：2}', "!wrong-separator", {"town": "北京，中国", "days": 2}),
    (TOWN, '{"town" = "Rome", "days" => 2}', "!wrong-separator", {"town": "Rome", "days": 2}),
    (TOWN, '{"town" "Rome", "days" 2}', "missing-colon", {"town": "Rome", "days": 2}),
    (TOWN, '{"town": "Rome", "days": }', "missing-value", None),
    (TOWN, '{"town": , "days": 2}', "missing-value", None),
    (TOWN, '{"town": "Rome", "days"}', "missing-value", None),
    (TOWN, '{"town": "Rome"},', "!trailing-comma", {"town": "Rome"}),
]
QUOTES = [
    (TOWN, '{"town": ""Rome", "days": 2}', "stray-character", {"town": "Rome", "days": 2}),
    (TOWN, '{"town": "Rome""}', "stray-character", {"town": "Rome"}),
    (TOWN, '{"town": "Size 27""}', "unescaped-quote", {"town": 'Size 27"'}),
    (TOWN, "{&quot;town&quot;: &quot;A &amp; B&quot;}", "html-escaped-text", {"town": "A & B"}),
    (SHELL, '{"command": `ls ${dir}`}', "wrong-quotes", {"command": "ls ${dir}"}),
    (SHELL, r"{'command': 'a\/b'}", "wrong-quotes", {"command": "a/b"}),
    (None, '{\\"\x12\\": 1}', "escape-outside-string raw-control-character", {"\x12": 1}),
    (TOWN, "{'town': 'L\\'Aquila'}", "!wrong-quotes", {"town": "L'Aquila"}),
    (TOWN, "{'town': 'L'Aquila', 'days': 2}", "wrong-quotes unescaped-quote", {"town": "L'Aquila", "days": 2}),
    (TOWN, """{'town': "L'Aquila", 'days': None}""", "!wrong-quotes python-literal",
     {"town": "L'Aquila", "days": None}),
    (SHELL, """{'command': 'echo "True", None'}""", "!wrong-quotes", {"command": 'echo "True", None'}),
    (SHELL, "{'command': 'grep 'a b' f', 'detach': True}", "wrong-quotes unescaped-quote python-literal",
     {"command": "grep 'a b' f", "detach": True}),
    (SHELL, '{"command": "False", "detach": False}', "!python-literal", {"command": "False", "detach": False}),
    (WRITE, r"{u'path': u'caf\xe9', 'content': r'\n'}", "!wrong-quotes", {"path": "café", "content": "\\n"}),
    (OPEN, r"{'path': 'C:\\new\\a.txt'}", "!wrong-quotes", {"path": "C:\\new\\a.txt"}),
    (STEPS, "{'steps': ('a', 'b',)}", "wrong-quotes python-literal trailing-comma", {"steps": ["a", "b"]}),
    (WRITE, '{"path": "a", "content": """x = "y"\nz"""}', "wrong-quotes raw-control-character",
     {"path": "a", "content": 'x = "y"\nz'}),
    (WRITE, '{"path": "a", "content": `say "hi"`}', "!wrong-quotes", {"path": "a", "content": 'say "hi"'}),
    (WRITE, '{“path”: “a”, “content”: “the “best” day, isn’t it”}', "smart-quotes unescaped-quote",
     {"path": "a", "content": "the “best” day, isn’t it"}),
    (WRITE, '{"path": “a”, "content": "keep “these”, please"}', "!smart-quotes",
     {"path": "a", "content": "keep “these”, please"}),
    (WRITE, '{"path": "the “a” file”, "content": "b"}', "smart-quotes", {"path": "the “a” file", "content": "b"}),
    (WRITE, '{"path": "a", "content": "b”}', "smart-quotes", {"path": "a", "content": "b"}),
    (WRITE, '{“path": "a", "content”: “b"}', "smart-quotes", {"path": "a", "content": "b"}),
    (TOWN, '{"town": "Rome", "days”: 2}', "smart-quotes", {"town": "Rome", "days": 2}),
    (TOWN, "{‘town’: ‘L’Aquila’}", "smart-quotes unescaped-quote", {"town": "L’Aquila"}),
    (STEPS, '{"steps": ["a”, “b”, "c"]}', "smart-quotes", {"steps": ["a", "b", "c"]}),
    (TOWN, '{"town": "Rome, "days": 2}', "missing-quote", {"town": "Rome", "days": 2}),
    (TOWN, '{"town": Rome", "days": 2"}', "missing-quote", {"town": "Rome", "days": 2}),
    (TOWN, '{"town: "Rome", days": 2}', "missing-quote", {"town": "Rome", "days": 2}),
    (STEPS, '{steps:[<|"|>say "a"<|"|>,<|"|>b<|"|>]}', "!unquoted-key leaked-token", {"steps": ['say "a"', "b"]}),
]
INNER_QUOTES = [
    (WRITE, '{"path": "a", "content": "' + content + '"}', "unescaped-quote", {"path": "a", "content": content})
    for content in [
        'She said "yes", "no", and left', 'say "hi"', '"Hi," he said', '"quoted"', 'x = ""', 'x = "", y = ""',
        'parts = line.split(",")', 'print("}")', 'print("a", "b")', 'd["k"] = ["a", "b"]', 'if (x == "a") {',
        '{"name": "x", "version": "1.0"}', '{"a": {"b": ["c", "d"]}, "path": "e"}', '["a", "b"]', '{"n": 1}',
        'the key "name": "x" is set', '<p class="a">"b"</p>', 'color = "#fff"; url = "//x.org"', 'a 5" by 7" print',
        '"""Doc."""', 'use "a", b: c', 'f("a" + "b")', 'x = {"a": "b"}; y = 1', 'end = "]"', 'a = "{"; b = "}"',
        'glob("/*.py") # all */', 'sep = ", "', 'dict(a="b", c="d")', 'dict(a="", c="d")',
    ]
] + [
    (SHELL, '{"command": "git commit -m "fix: a, b"", "seconds": 5}', "unescaped-quote",
     {"command": 'git commit -m "fix: a, b"', "seconds": 5}),
    (SHELL, """{"command": "curl -d '{"a": "b", "seconds": 1}' x", "seconds": 5}""", "unescaped-quote",
     {"command": """curl -d '{"a": "b", "seconds": 1}' x""", "seconds": 5}),
    (EDIT, '{"old": "if (a == "b") {", "new": "}"}', "unescaped-quote", {"old": 'if (a == "b") {', "new": "}"}),
    (EDIT, '{"old": "print("a", "new": "print("b"}', "unescaped-quote", {"old": 'print("a', "new": 'print("b'}),
    (EDIT, '{"old": ""v": "1",", "new": ""v": "2","}', "unescaped-quote", {"old": '"v": "1",', "new": '"v": "2",'}),
    (EDIT, '{"old": "a 24" screen", "new": "a 32" screen"}', "unescaped-quote",
     {"old": 'a 24" screen', "new": 'a 32" screen'}),
    (EDIT, '{"old": "size 24"", "new": "b"}', "unescaped-quote", {"old": 'size 24"', "new": "b"}),
    (EDIT, r'{"old": "say \"a" now", "new": "b"}', "unescaped-quote", {"old": 'say "a" now', "new": "b"}),
    (STEPS, '{"steps": ["run "a", then b", "f("c", "d")", "say "e""]}', "unescaped-quote",
     {"steps": ['run "a", then b', 'f("c", "d")', 'say "e"']}),
    (JOBS, '{"jobs": [{"name": "fix "a"", "state": "b"}, {"name": ""c""}]}', "unescaped-quote",
     {"jobs": [{"name": 'fix "a"', "state": "b"}, {"name": '"c"'}]}),
    (None, '{"a": "say "b" now", "c": "d"}', "unescaped-quote", {"a": 'say "b" now', "c": "d"}),
    (WRITE, '{"path": "a", "content": "{\n  "a": "b",\n  "c": ["d"]\n}\n"}', "raw-control-character unescaped-quote",
     {"path": "a", "content": '{\n  "a": "b",\n  "c": ["d"]\n}\n'}),
    (WRITE, r'{"content": "a = "b"\nc = "d"\n", "path": "e"}', "unescaped-quote",
     {"content": 'a = "b"\nc = "d"\n', "path": "e"}),
    (WRITE, r'{"content": "a = ""\npath = "d"\n", "path": "e"}', "unescaped-quote",
     {"content": 'a = ""\npath = "d"\n', "path": "e"}),
    (SHELL, '{"command": "echo "a"",}', "unescaped-quote trailing-comma", {"command": 'echo "a"'}),
]
BACKSLASHES = [
    (OPEN, r'{"path": "/My\ Docs/a\_b.py"}', "invalid-escape", {"path": "/My Docs/a_b.py"}),
    (SHELL, r'{"command": "dir C:\Temp\"}', "invalid-escape", {"command": "dir C:\\Temp\\"}),
    (OPEN, r'{"path": "C:\Users\Pat\a.txt"}', "!invalid-escape", {"path": r"C:\Users\Pat\a.txt"}),
    (OPEN, r'{"path": "C:\users\new\table\b.txt"}', "invalid-escape", {"path": r"C:\users\new\table\b.txt"}),
    (OPEN, r'{"path": "C:\\Users\\Pat\Docs\notes"}', "invalid-escape", {"path": r"C:\Users\Pat\Docs\notes"}),
    (OPEN, r'{"path": "src\app\test.py"}', "invalid-escape", {"path": r"src\app\test.py"}),
    (OPEN, r'{"path": "\\host\share\new"}', "invalid-escape", {"path": r"\\host\share\new"}),
    (OPEN, r'{"path": "C:\Program Files\new\", "limit": 2}', "invalid-escape",
     {"path": "C:\\Program Files\\new\\", "limit": 2}),
    (OPEN, r'{"path": "C:\\Users\\Pat\", "limit": 2}', "invalid-escape", {"path": "C:\\Users\\Pat\\", "limit": 2}),
    (OPEN, r'{"path": "D:\temp\"}', "invalid-escape", {"path": "D:\\temp\\"}),
    (OPEN, r'{"path": "C:\"}', "!invalid-escape", {"path": "C:\\"}),
    (OPEN, r"{'path': 'C:\Data\new'}", "wrong-quotes invalid-escape", {"path": r"C:\Data\new"}),
    (SHELL, r'{"command": "dir \"C:\Program Files\nodejs\" /b"}', "invalid-escape",
     {"command": r'dir "C:\Program Files\nodejs" /b'}),
    (SHELL, r'{"command": "cd C:\Work\tools && .\build.bat"}', "invalid-escape",
     {"command": r"cd C:\Work\tools && .\build.bat"}),
    (SHELL, r'{"command": "find . -name \"*.o\" -exec rm {} \;"}', "invalid-escape",
     {"command": r'find . -name "*.o" -exec rm {} \;'}),
    (SHELL, r'{"command": "grep \"a\|b\" f\nls"}', "invalid-escape", {"command": 'grep "a\\|b" f\nls'}),
    (WRITE, r'{"path": "a", "content": "cd C:\Work\temp\nECHO done\n"}', "invalid-escape",
     {"path": "a", "content": "cd C:\\Work\\temp\nECHO done\n"}),
    (WRITE, r'{"path": "a", "content": "import re\nre.sub(\"\b\d+\", x)\n\tpass\n"}', "invalid-escape",
     {"path": "a", "content": 'import re\nre.sub("\\b\\d+", x)\n\tpass\n'}),
    (WRITE, r'{"path": "a", "content": "$\alpha \times \frac{1}{\theta} \neq 0$\nnext"}', "invalid-escape",
     {"path": "a", "content": "$\\alpha \\times \\frac{1}{\\theta} \\neq 0$\nnext"}),
    (FIND, r'{"pattern": "^\s*\w+\(\)"}', "!invalid-escape", {"pattern": r"^\s*\w+\(\)"}),
    (FIND, r'{"pattern": "\d+\t\w+\b"}', "invalid-escape", {"pattern": r"\d+\t\w+\b"}),
    (FIND, r'{"pattern": "\\d+\.\\d+"}', "invalid-escape", {"pattern": r"\d+\.\d+"}),
    (FIND, r'{"pattern": "\"\w+\""}', "invalid-escape", {"pattern": r'"\w+"'}),
    (TOWN, r'{"town": "L\'Aquila\n"}', "invalid-escape", {"town": "L'Aquila\n"}),
    (None, r'{"file\_name": "a\_b"}', "invalid-escape", {"file_name": "a_b"}),
    (None, r'{"code": "s = \`a \${b}\`"}', "invalid-escape", {"code": "s = `a ${b}`"}),
    (OPEN, r'{"path": "src\_core"}', "invalid-escape", {"path": r"src\_core"}),
    (OPEN, r'{"path": "my\ file"}', "invalid-escape", {"path": r"my\ file"}),
    (TOWN, r'{"town": "\u12"}', "invalid-escape", {"town": r"\u12"}),
]
CONTROLS = [
    (WRITE, '{"path": "a",\n "content": "a:\r\n\tb\n"\n}', "!raw-control-character",
     {"path": "a", "content": "a:\r\n\tb\n"}),
    (WRITE, '{"path": "a", "content": "\x1b[0m\x00"}', "!raw-control-character",
     {"path": "a", "content": "\x1b[0m\x00"}),
    (WRITE, '{"path": "a", "content": "a\\nb\nc"}', "raw-control-character", {"path": "a", "content": "a\nb\nc"}),
    (SHELL, '{"command": "a \\\n b"}', "invalid-escape raw-control-character", {"command": "a \\\n b"}),
    (TOWN, '\ufeff{"town":\xa0"a\xa0b"\u200b}', "!stray-character", {"town": "a\xa0b"}),
    (TOWN, '{"town": "Rome"}\x00', "!stray-character", {"town": "Rome"}),
    (TOWN, r'{\n\t"town": "a\nb",\r\n"days": 2\n}\n', "!escape-outside-string", {"town": "a\nb", "days": 2}),
    (WRITE, r'{\"path\": \"a\", \"content\": \"say \\\"b\\\"\\n\"}', "!escape-outside-string",
     {"path": "a", "content": 'say "b"\n'}),
    (WRITE, r'{"path": "a", \"content\": \"b\"}', "escape-outside-string", {"path": "a", "content": "b"}),
    (STEPS, r'{"steps": [\"a\", \"b\"]}', "escape-outside-string", {"steps": ["a", "b"]}),
    (TOWN, r'{"town": "Rome\", "days": 2}', "escape-outside-string", {"town": "Rome", "days": 2}),
    (TOWN, r'{"town\": \"Rome", "days": 2}', "escape-outside-string", {"town": "Rome", "days": 2}),
]
BARE_VALUES = [
    (SHELL, '{"command": f"ls {folder}"}', "expression", None),
    (STEPS, '{"steps": [s for s in plan]}', "expression", None),
    (SHELL, '{"command": "a " +\n  "b"}', "expression", {"command": "a b"}),
    (STEPS, '{"steps": ["a" // ... more steps\n]}', "elided-content", None),
    (STEPS, '{"steps": ["a", /* others omitted */ "z"]}', "elided-content", None),
    (TOWN, '{"days": 10 // 3\n}', "comment", {"days": 10}),
    (TOWN, '{"days":: 3}', "stray-character", {"days": 3}),
    (TOWN, '{town: "a, b: c", days: 2}', "!unquoted-key", {"town": "a, b: c", "days": 2}),
    (TOWN, "{town: New York, NY, days: 2}", "unquoted-key unquoted-value", {"town": "New York, NY", "days": 2}),
    (FIND, '{"pattern": *.{ts,js}, "globs": [*.a, b/**]}', "unquoted-value",
     {"pattern": "*.{ts,js}", "globs": ["*.a", "b/**"]}),
    (OPEN, '{"path": https://x.org/a?b=1#c}', "unquoted-value", {"path": "https://x.org/a?b=1#c"}),
    (OPEN, '{"path": /tmp/a b.txt\n}', "unquoted-value", {"path": "/tmp/a b.txt"}),
    (OPEN, '{"path": ../a.txt}', "unquoted-value", {"path": "../a.txt"}),
    (FIND, '{"pattern": .*, "fold": true}', "unquoted-value", {"pattern": ".*", "fold": True}),
    (None, '{"since": 2024-01-05, "v": 1.2.3}', "unquoted-value", {"since": "2024-01-05", "v": "1.2.3"}),
    (SHELL, '{"command": true story}', "unquoted-value", {"command": "true story"}),
    (SHIP, '{"zip": 01234, "kg": 1}', "unquoted-value", {"zip": "01234", "kg": 1}),
    (SHIP, '{"zip": "1", "kg": .5}', "!invalid-number", {"zip": "1", "kg": 0.5}),
    (SHIP, '{"zip": "1", "kg": -5.}', "!invalid-number", {"zip": "1", "kg": -5}),
    (SHIP, '{"zip": "1", "kg": +5}', "!invalid-number", {"zip": "1", "kg": 5}),
    (SHIP, '{"kg": 1,5, "zip": "1"}', "invalid-number", {"zip": "1", "kg": 1.5}),
    (OPEN, '{"path": "a", "limit": 010}', "invalid-number", {"path": "a", "limit": 10}),
    (OPEN, '{"path": "a", "limit": 1,000}', "invalid-number", {"path": "a", "limit": 1000}),
    (OPEN, '{"path": "a", "limit": 1_000}', "invalid-number", {"path": "a", "limit": 1000}),
    (OPEN, '{"path": "a", "limit": 0x1F}', "invalid-number", {"path": "a", "limit": 31}),
    (SHELL, '{"command": "a", "seconds": 30ms}', "unquoted-value", None),
    (SHELL, '{"command": "a", "seconds": 30s}', "invalid-number", {"command": "a", "seconds": 30}),
    (SHELL, '{"command": "a", "detach": TRUE}', "foreign-literal", {"command": "a", "detach": True}),
    (SHELL, '{"command": "a", "seconds": undefined}', "foreign-literal", {"command": "a", "seconds": None}),
    (SHELL, '{"command": "a", "detach": yes}', "foreign-literal", {"command": "a", "detach": True}),
    (SHELL, '{"command": "a", #b\n"seconds": (2 * 60)}', "comment expression", {"command": "a", "seconds": 120}),
    (SHIP, '{"zip": "NaN", "kg": NaN}', "non-finite-number", None),
    (SHIP, "{'zip': '1', 'kg': float('inf')}", "wrong-quotes non-finite-number", None),
    (SHELL, '{"command": "a", "seconds": 5 * 60 + 1}', "expression", {"command": "a", "seconds": 301}),
    (SHIP, '{"zip": "a", "kg": 3/4}', "expression", {"zip": "a", "kg": 0.75}),
    (SHIP, '{"zip": "a", "kg": 1/3}', "unquoted-value", None),
    (SHELL, '{"command": "a " + "b"}', "expression", {"command": "a b"}),
    (SHELL, '{"command": "a " + name, "seconds": 1}', "expression", None),
    (SHELL, '{"command": "-".repeat(9)}', "expression", None),
    (SHELL, '{"command": "-" * 9}', "expression", None),
    (SHELL, '{"command": os.getcwd()}', "expression", None),
    (SHELL, '{"command": <your command>}', "expression", None),
    (STEPS, '{"steps": ["a", ...]}', "elided-content", None),
    (TOWN, '{"town": "a", ...}', "elided-content", None),
    (OPEN, '{/* a */ "path": "http://a/*b*/", // it\'s "c"\n"limit": 2 # d\n}', "!comment",
     {"path": "http://a/*b*/", "limit": 2}),
    (OPEN, '// a {b}\n{"path": "a" //c\n} // d', "!comment", {"path": "a"}),
    (OPEN, '{"path": "a", "limit": 2 // rows}', "comment", {"path": "a", "limit": 2}),
    (OPEN, '{"path": "a",\n// "limit": 2\n}', "!trailing-comma comment", {"path": "a"}),
]
BRACKETS = [
    (SHELL, '{"command": "echo }"}}}\n', "!extra-bracket", {"command": "echo }"}),
    (TOWN, '{"town": "a"}]', "!extra-bracket", {"town": "a"}),
    (STEPS, '{"steps": ["a"]]}', "extra-bracket", {"steps": ["a"]}),
    (TOWN, '{"town": "a"}, "days": 2}', "extra-bracket", {"town": "a", "days": 2}),
    (TOWN, '{"town": "a"], "days": 2}', "extra-bracket", {"town": "a", "days": 2}),
    (JOBS, '{"jobs": [{"name": "a"}}, {"name": "b"}}]}', "extra-bracket", {"jobs": [{"name": "a"}, {"name": "b"}]}),
    (JOBS, '{{"jobs": [{{"name": "{{a}}"}}]}}', "extra-bracket", {"jobs": [{"name": "{{a}}"}]}),
    (TOWN, '{{{"town": "a"}}}', "extra-bracket", {"town": "a"}),
    (STEPS, '{"steps": ["a", "b"}', "missing-closer", {"steps": ["a", "b"]}),
    (FIND, '{"globs": ["a", "b", "pattern": "c"}', "missing-closer", {"globs": ["a", "b"], "pattern": "c"}),
    (JOBS, '{"jobs": [{"name": "a"]}', "missing-closer", {"jobs": [{"name": "a"}]}),
    (JOBS, '{"jobs": [{"name": "a"}}', "missing-closer", {"jobs": [{"name": "a"}]}),
    (JOBS, '{"jobs": [{"name": "a", {"name": "b"}]}', "missing-closer", {"jobs": [{"name": "a"}, {"name": "b"}]}),
    (JOBS, '{"jobs": [{"name": "a"], "owner": "b"}', "missing-closer", {"jobs": [{"name": "a"}], "owner": "b"}),
    (STEPS, '{"steps": "a", "b"]}', "missing-opener", {"steps": ["a", "b"]}),
    (JOBS, '{"jobs": [{"name": "a"}, "name": "b"}]}', "missing-opener", {"jobs": [{"name": "a"}, {"name": "b"}]}),
    (STEPS, '{"steps": ["a", "b"]"}', "stray-character", {"steps": ["a", "b"]}),
    (TOWN, '{"town":: "a"}', "stray-character", {"town": "a"}),
    (STEPS, '{"steps": ["a"}]', "wrong-closer", {"steps": ["a"]}),
    (TOWN, '{"town": "a"]', "wrong-closer", {"town": "a"}),
    (TOWN, '{"town": "a")', "wrong-closer", {"town": "a"}),
    (FIND, '{"globs": ["a"}, "pattern": "b"}', "wrong-closer", {"globs": ["a"], "pattern": "b"}),
    (SHELL, '"command": "echo {}"}', "lost-opening", {"command": "echo {}"}),
    (JOBS, 'jobs": [{"name": "a"}]}', "lost-opening", {"jobs": [{"name": "a"}]}),
    (SHELL, 'mand": "ls"}', "lost-opening", {"command": "ls"}),
    (TOWN, '"town": "a", "days": true', "lost-opening", {"town": "a", "days": True}),
    (TOWN, 'forecast(town="a", days=2)', "lost-opening unquoted-key wrong-separator", {"town": "a", "days": 2}),
    (TOWN, '": "a"}', "lost-opening", None),
    (TOWN, 'ome", "days": 2}', "lost-opening", None),
    (JOBS, 'a"}, {"name": "b"}]}', "lost-opening", None),
    (JOBS, '[{"name": "b"}]}', "extra-bracket", [{"name": "b"}]),
]
SURROUNDINGS = [
    (NONE, "", "!empty-arguments", {}),
    (TOWN, " \n", "empty-arguments", {}),
    (TOWN, "None", "empty-arguments", {}),
    (TOWN, "It is sunny in Rome", "not-json", None),
    (TOWN, '```\n{"town": "a"}', "!code-fence", {"town": "a"}),
    (TOWN, '`{"town": "`a`"}`', "!code-fence", {"town": "`a`"}),
    (TOWN, 'Fill in {town} [1]:\n```json\n{"town": "a",}\n```\nIt\'s "done".',
     "surrounding-text code-fence trailing-comma",
     {"town": "a"}),
    (TOWN, '{"town": "a"}\n\nI will look up {town} now.', "surrounding-text", {"town": "a"}),
    (TOWN, 'forecast({"town": "a"})', "surrounding-text", {"town": "a"}),
    (TOWN, '"{"town": "a"}"', "surrounding-text", {"town": "a"}),
    (TOWN, """'{"town": "a"}'""", "surrounding-text", {"town": "a"}),
    (TOWN, '{"town": "a"};', "surrounding-text", {"town": "a"}),
    (NONE, '{}""', "surrounding-text", {}),
    (TOWN, '{"town": "a"} "days": 2}', "surrounding-text", None),
    (TOWN, '<tool_call>\n{"town": "</tool_call>"}\n</tool_call>', "!leaked-token", {"town": "</tool_call>"}),
    (TOWN, '{"town": "a"}<｜tool▁call▁end｜><|call|></s>', "!leaked-token", {"town": "a"}),
    (TOWN, '<think>Try {"town": "b"}.</think>{"town": "a"}', "!leaked-token", {"town": "a"}),
    (TOWN, '[TOOL_CALLS]forecast[ARGS]{"town": "a"}', "leaked-token surrounding-text", {"town": "a"}),
    (TOWN, '<|constrain|>json<|message|>{"town": "a"}', "!leaked-token", {"town": "a"}),
    (TOWN, '{"town": "a"</arg_value>, "days": 2</parameter>}', "!leaked-token", {"town": "a", "days": 2}),
    (TOWN, "<function=f>\n<parameter=town>\n12\n</parameter>\n<parameter=days>2</parameter></function>", "leaked-token",
     {"town": "12", "days": 2}),
    (TOWN, "<arg_key>town</arg_key><arg_value>a</arg_value>", "leaked-token", {"town": "a"}),
]
CHUNKS = [
    (SHIP, '{"kg": 0.10000000000000000001}{"kg": 0.1}', "concatenated-json", None),
    (TOWN, '{"town": "a"}<tool_call><function=stop></function>', "concatenated-json", None),
    (SHELL, '{"command": "f(a, {"command": "f(a, b)"}', "repeated-chunk", {"command": "f(a, b)"}),
    (TOWN, '{"town": "a"}\n{"town":"a"}', "!concatenated-json", {"town": "a"}),
    (TOWN, '{"town": "a"}{}', "!concatenated-json", {"town": "a"}),
    (NONE, "{}{}", "!concatenated-json", {}),
    (TOWN, '{"town": "a"}{"town": "a", "days": 2}', "concatenated-json", {"town": "a", "days": 2}),
    (WRITE, '{"path": "a"}{"content": "}{"}', "concatenated-json", {"path": "a", "content": "}{"}),
    (TOWN, '{"town": "a"}, {"town": "b"}', "concatenated-json", None),
    (TOWN, '{"town": "a"}{"command": "ls"}', "concatenated-json", None),
    (TOWN, '{"days": 1}{"days": true}', "concatenated-json", None),
    (TOWN, '{"town": "a"}{"town": "b', "concatenated-json cut-off", None),
    (TOWN, '{"town": "Rome"}{"town": "Ro', "repeated-chunk", {"town": "Rome"}),
    (TOWN, '{"town": "Rome"}me"}', "repeated-chunk", {"town": "Rome"}),
    (TOWN, '{"town": "Rome"}"}', "repeated-chunk", {"town": "Rome"}),
    (TOWN, '{"town": "Ro{"town": "Rome"}', "repeated-chunk", {"town": "Rome"}),
    (TOWN, '{"town": "Rome"{"town": "Rome"}', "repeated-chunk", {"town": "Rome"}),
    (TOWN, '{"town": {"town": "Rome"}', "repeated-chunk", {"town": "Rome"}),
    (TOWN, '{"{"to{"town": "R{"town": "Rome"}', "repeated-chunk", {"town": "Rome"}),
    (TOWN, '{"town": "town": "Rome"}', "repeated-chunk", {"town": "Rome"}),
    (TOWN, '{"town": "Oslo{"town": "Rome"}', "repeated-chunk", {"town": "Rome"}),
    (TOWN, '{"town": "Rome"town": "Rome"}', "repeated-chunk", {"town": "Rome"}),
    (TOWN, '{"town": "Rome", "da, "days": 2}', "repeated-chunk", {"town": "Rome", "days": 2}),
    (TOWN, '{"town""town": "Rome"}', "repeated-chunk", {"town": "Rome"}),
    (TOWN, '{"town":"a","days":1{"town": "a", "days": 12}', "repeated-chunk", {"town": "a", "days": 12}),
    (JOBS, '{"jobs": [{"name": "a{"jobs": [{"name": "ab"}]}', "repeated-chunk", {"jobs": [{"name": "ab"}]}),
]
CUT_OFF = [
    (WRITE, '{"path": "a", "content": "print("', "cut-off", None),
    (WRITE, '{"path": "a", "content": "She wrote "', "cut-off", None),
    (WRITE, '{"path": "a", "content": "<a href="', "cut-off", None),
    (WRITE, '{"path": "a", "content": "b"\n', "missing-closer", {"path": "a", "content": "b"}),
    (STEPS, '{"steps": ["a"]', "missing-closer", {"steps": ["a"]}),
    (EDIT, '{"old": "a", "new": "b", "all": true', "missing-closer", {"old": "a", "new": "b", "all": True}),
    (NONE, "{", "missing-closer", {}),
    (EDIT, '{"old": "a", "new": "b"', "cut-off", None),
    (None, '{"path": "a", "content": "b"', "cut-off", None),
    (TOWN, '{"town": "a", "days": 1', "cut-off", None),
    (WRITE, '{"path": "a", "content": "b",', "cut-off", None),
    (WRITE, '{"path": "a", "content": "int main() {}', "cut-off", None),
    (WRITE, r'{"path": "a", "content": "x = {\"b\": \"c\"}', "cut-off", None),
    (WRITE, '{"path": "a", "content": "x = {"b": "c"}', "cut-off", None),
    (WRITE, '{"path": "a", "content": "print("b"', "unescaped-quote cut-off", None),
    (WRITE, '{"path": "a", "content": "print("b") if c', "cut-off", None),
    (WRITE, '{"path": "a", "content": "f({"b": "c", "d": 1}); g', "cut-off", None),
    (WRITE, '{"path": "a", "content": "rule = [^"]+ and', "cut-off", None),
    (WRITE, '{"path": "a", "content": "  "b", "c"]', "cut-off", None),
    (WRITE, r'{"path": "a", "content": "  "b": "c"\n  },\n', "cut-off", None),
    (WRITE, r'{"path": "a", "content": "  "b": "c", "d": 0\n},', "unescaped-quote", None),
    (WRITE, '{"path": "a", "content": "say “b”}', "cut-off", None),
    (WRITE, "{'path': 'a', 'content': 'b", "wrong-quotes cut-off", None),
    (WRITE, '```json\n{"path": "a", "content": "b', "code-fence cut-off", None),
    (WRITE, '{}{"path": "a', "concatenated-json cut-off", None),
    (TOWN, '{"town": Ro', "cut-off", None),
    (JOBS, '{"owner": "a", "jobs": [{"name": "b"}', "cut-off", None),
    (None, '{"a": {"a": 1}', "cut-off", None),
    (SHELL, 'command": "rm -r /tm', "lost-opening cut-off", None),
    (OPEN, r'{"path": "C:\Users\Pa', "cut-off", None),
]
# fmt: on
CASES = COMMAS + QUOTES + INNER_QUOTES + BACKSLASHES + CONTROLS + BARE_VALUES + BRACKETS + SURROUNDINGS + CHUNKS


@pytest.mark.parametrize(("schema", "text", "codes", "meant"), CASES + CUT_OFF, ids=lambda value: ascii(value)[:60])
def test_names_the_faults_and_finds_what_was_meant(schema, text, codes, meant):
    result = repair(text, schema)
    assert list(dict.fromkeys(fault.code for fault in result.faults)) == codes.removeprefix("!").split()
    if meant is None:
        assert (result.repaired, result.edits) == (None, ())
    else:
        assert same_json(json.loads(result.repaired), meant)
        assert all(edit.certainty == "safe" for edit in result.edits) == codes.startswith("!")


def test_the_recorded_broken_calls(shared_data):
    for line in (shared_data / "broken-calls.jsonl").read_text(encoding="utf-8").splitlines():
        case = json.loads(line)
        result = repair(case["arguments"], case["tool"]["parameters"])
        assert bool(result.faults) == (case["hop"] == "parse"), case["id"]
        if result.faults:
            assert same_json(json.loads(result.repaired or "null"), case["fixed"]), case["id"]
            assert result.cut_off == case["truncated"], case["id"]
