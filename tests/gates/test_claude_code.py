import pytest

SHOP = "/home/dev/shop"
TEAM = {
    "allow": ["Bash(npm *)", "Bash(git *)", "Bash(make:*)", "Bash(yarn test)", "Bash(touch *)", "Edit(*.log)"],
    "ask": ["Bash(git push *)"],
    "deny": ["Bash(rm *)", "Read(.env)", "Edit(dist/**)"],
}


@pytest.fixture
def claude(harness):
    def make(mode=None, hook=None, more=None, **permissions):
        settings = {"permissions": permissions, **(more or {})}
        return harness("claude-code", {"project/settings.json": settings}, hook, mode=mode)

    return make


def hook_says(decision, **more):
    return {"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": decision, **more}}


def table(**by_decision):
    return [(command, decision) for decision, commands in by_decision.items() for command in commands]


@pytest.mark.parametrize(
    ("command", "decision"),
    table(
        allow=["ls -l lib | head -3", "git log -n 2", "cd lib && cat a", "grep -rn x . 2>/dev/null", "timeout 9 ls"],
        ask=[
            *("git branch topic", "sort -o b a", "uniq a b", "cat ../a", "cat /etc/hosts", "ls ~", "echo a > b"),
            *("ls\npwd", "ls # here", "cd lib && git status", "cd a && cd b", "CI=1 ls", "/bin/ls", "rg x *.md"),
        ],
        unknown=["git log --novel", "grep --novel x", "N=1"],
    ),
)
def test_with_no_rules_only_known_read_only_forms_run(claude, command, decision):
    assert claude().run(command) == decision


@pytest.mark.parametrize(
    ("command", "decision"),
    table(
        allow=[
            *("npm", "make -j2", "CI=1 timeout 5 npm ci", "yarn test 2>&1", "git -C . push", "npm ci > ci.log"),
            *("if npm ci; then make; fi", "git commit -m \"$(cat <<'END'\nrm x\nEND\n)\"", "touch a", "echo rm a"),
        ],
        ask=[
            *("makefile", "yarn  test", "DEBUG=1 npm ci", "sudo npm ci", "npm ci && pip list", "sudo git push"),
            *("npm i $(cat a)", "npm i $NAME", "npm i {a,b}", "(npm ci)", "npm ci & make", "npm ci > a.txt"),
            *("touch ../a", "touch .git/a", "touch *.c", "cd lib && touch a", "sh -c 'rm a'"),
        ],
        deny=[
            *("npm ci; rm a", "sudo -u bob rm a", "X=1 /bin/rm a", "echo $(rm a)", "ls | xargs -n 1 rm", "r\\m a"),
            *("cat lib/.env", "cd lib && cat ../.env", "wc < .env", "npm ci > dist/a.log", "mv dist/a b"),
        ],
        unknown=["npm ci > /dev/null --force", "npm i $((1 + 1))"],
    ),
)
def test_command_rules(claude, command, decision):
    assert claude(**TEAM).run(command) == decision


def test_a_rule_on_the_whole_tool_skips_syntax_but_not_safety(claude):
    gate = claude(allow=["Bash"])
    commands = ["make $(cat a) > ../b", "touch .bashrc", "rm -rf ~", "rm -rf *", "bash -c 'rm -rf /opt'"]
    assert [gate.run(command) for command in commands] == ["allow", "ask", "ask", "ask", "ask"]


@pytest.mark.parametrize(
    ("rule", "path", "denied"),
    [
        ("Read(./.env)", "a/.ENV", True),
        ("Read(keys/**)", "a/keys/b", True),
        ("Read(a/*.js)", "b/a/c.js", False),
        ("Read(/a/*)", "a/b/c", True),
        ("Read(~/shop/a)", "b/../a", True),
        ("Read(//**/a)", "b/a", True),
        ("Read(/home/dev/shop/a)", "a", False),
        ("Read(a/)", "a", False),
    ],
)
def test_path_patterns(claude, rule, path, denied):
    assert claude(deny=[rule]).decide("Read", file_path=f"{SHOP}/{path}") == ("deny" if denied else "allow")


def test_a_negation_exempts_a_file_but_not_from_a_denied_folder(claude):
    gate = claude(deny=["Read(*.pem)", "Read(keys/**)", "Read(!public.pem)"])
    assert gate.decide("Read", file_path="public.pem") == "allow"
    assert gate.decide("Read", file_path="keys/public.pem") == "deny"


def test_a_folder_allow_holds_only_at_the_top(claude):
    gate = claude(allow=["Edit(lib/**)"])
    assert [gate.decide("Write", file_path=path) for path in ("lib/a", "x/lib/a")] == ["allow", "ask"]


@pytest.mark.parametrize(
    ("mode", "decisions"),
    [
        ("default", "ask ask ask ask"),
        ("acceptEdits", "allow ask ask ask"),
        ("plan", "ask ask unknown ask"),
        ("auto", "allow unknown unknown ask"),
        ("dontAsk", "deny deny deny deny"),
        ("bypassPermissions", "allow allow allow ask"),
    ],
)
def test_modes(claude, mode, decisions):
    gate = claude(mode, **TEAM)
    writes = [gate.decide("Write", file_path=path) for path in ("a.c", ".git/config")]
    assert [*writes, gate.run("pip list"), gate.run("git push")] == decisions.split()


@pytest.mark.parametrize(
    ("hook", "command", "decision"),
    [
        (hook_says("allow"), "pip list", "allow"),
        (hook_says("allow"), "git push", "ask"),
        (hook_says("allow"), "rm a", "deny"),
        (hook_says("allow", updatedInput={"command": "rm a"}), "ls", "deny"),
        (hook_says("ask"), "ls", "ask"),
        ({"exit_code": 2, "stdout": "", "stderr": "no"}, "ls", "deny"),
        ({"exit_code": 1, "stdout": "", "stderr": "no"}, "ls", "allow"),
        ({"hookSpecificOutput": {"permissionDecision": "deny"}}, "ls", "allow"),
        ({"decision": "block", **hook_says("allow")}, "ls", "deny"),
        (hook_says("defer"), "ls", "unknown"),
        ([hook_says("allow"), {"decision": "block"}], "ls", "deny"),
    ],
)
def test_hook_output(claude, hook, command, decision):
    assert claude(hook=hook, **TEAM).run(command) == decision


def test_a_hook_whose_output_is_unseen_makes_the_answer_unknown(claude):
    hooks = {"hooks": {"PreToolUse": [{"matcher": "Ba.*", "hooks": [{"type": "command", "command": "./check"}]}]}}
    gate = claude(more=hooks, **TEAM)
    assert [gate.run("ls"), gate.run("rm a"), gate.decide("Read", file_path="a")] == ["unknown", "deny", "allow"]


def test_domains_mcp_and_parameters(claude):
    gate = claude(
        allow=["WebFetch(domain:*.wiki.test)", "mcp__jira", "mcp__*"],
        deny=["mcp__*__drop_*", "Agent(Explore)", "Bash(run_in_background:true)"],
    )
    urls = ("https://A.wiki.test.:8443/", "https://wiki.test", "https://a.wiki.test@evil.test", "https://react.dev")
    assert [gate.decide("WebFetch", url=url) for url in urls] == ["allow", "ask", "ask", "unknown"]
    assert [gate.decide(f"mcp__{name}") for name in ("jira__get", "jira2__get", "jira__drop_x")] == [
        "allow",
        "ask",
        "deny",
    ]
    assert [gate.decide("Task", subagent_type=name) for name in ("Explore", "Plan")] == ["deny", "allow"]
    assert gate.run("ls", run_in_background=True) == "deny"
    assert gate.decide("Novel") == "unknown"


def test_scopes(harness):
    files = {
        "user/settings.json": {"permissions": {"defaultMode": "acceptEdits", "deny": ["Bash(make ship)"]}},
        "project/settings.json": {"permissions": {"defaultMode": "bypassPermissions", "allow": ["Bash(make *)"]}},
    }
    gate = harness("claude-code", files)
    assert [gate.run(command) for command in ("make", "make ship", "touch a", "pip")] == [
        "allow",
        "deny",
        "allow",
        "ask",
    ]
    locked = harness("claude-code", {**files, "managed/settings.json": {"allowManagedPermissionRulesOnly": True}})
    assert locked.run("make") == "ask"


@pytest.mark.parametrize("fault", ['"x": 1,\n', '"model": 3\n', '// why\n"x": 1', '"x": NaN\n'])
def test_an_invalid_file_is_reported_at_its_line_and_loses_its_denies(harness, fault):
    gate = harness("claude-code", {"project/settings.json": '{"permissions": {"deny": ["Bash(ls)"]},\n' + fault + "}"})
    assert gate.findings == [("malformed-permission-config", 2)]
    assert gate.run("ls") == "allow"


@pytest.mark.parametrize(
    "rule",
    ["bash(rm *)", "Bash(rm", "Write(a)", "Read(/etc/passwd)", "WebFetch(a.test)", "mcp__a__b(x)", "Bash(a:* b)"],
)
def test_rules_that_do_not_do_what_they_seem_to(claude, rule):
    assert claude(deny=[rule]).findings == [("ignored-permission-config", 4)]


def test_dead_rules(claude):
    assert claude(allow=["Bash(git status)", "Bash(gitk)"], ask=["Bash(git:*)"]).findings == [
        ("dead-permission-rule", 4)
    ]
    assert claude(allow=["Bash(git *)"], deny=["Bash(git push *)"]).findings == []


def test_an_unknown_setting_or_the_os_sandbox_is_never_guessed_at(claude):
    assert claude(blockEverything=True).run("ls") == "unknown"
    assert claude(more={"sandbox": {"enabled": True}}).run("make") == "unknown"


@pytest.mark.parametrize(
    ("command", "decision"),
    table(
        allow=[
            *("npm ci <<'END'\n{ a }\nEND", "npm i '{\"a\": 1}'", "time npm ci && make", "git grep .env"),
            *(f"cd {SHOP} && touch a", f"cd lib && cat {SHOP}/a", "cd lib && npm ci | head", "find . -path '*/.env'"),
        ],
        ask=[
            *("npm ci <<'END' | make\na\nEND", "npm ci <<'END' 2>&1\na\nEND", "npm ci <<'END'\n{\"a\": 1}\nEND"),
            *("echo === a ===", "npm i a = b", "time npm ci | tail", "npm ci && # then\nmake", "2>/dev/null npm ci"),
            *("git grep a ../b", "find . -newer ../a", "npm ci > ~/shop/a.log", "touch HEAD && git log", "touch a."),
            *("cd lib && cat a", "cd ~/shop && git log", f"cat /{SHOP}/a", 'npm i "$(git log)"'),
        ],
        deny=["git grep key -- .env", "find . -newer .env", 'npm i "a $(rm b)"'],
        unknown=["for n in a b; do make; done", 'npm i "at $(git log)"'],
    ),
)
def test_syntax_and_paths_that_an_allow_rule_does_not_settle(claude, command, decision):
    assert claude(**TEAM).run(command) == decision


@pytest.mark.parametrize(
    ("command", "decision"),
    table(
        allow=["nohup rm a", "cp dist/a b", "sed -i 's/a\\.b/new/g' a"],
        ask=["cp .git/config a", "time touch a", "sed -i 's/a/b w c/' a", "sed -i 's/a/é/' a"],
    ),
)
def test_what_accept_edits_takes_for_an_edit(claude, command, decision):
    assert claude("acceptEdits", deny=["Edit(dist/**)"]).run(command) == decision


def test_a_path_that_windows_could_read_as_another_asks(claude):
    gate = claude("acceptEdits", allow=["Edit(**)"])
    assert [gate.decide(tool, file_path="notes~1.txt") for tool in ("Read", "Write")] == ["ask", "ask"]


@pytest.mark.parametrize(
    ("more", "dropped"),
    [
        ({"cleanupPeriodDays": "30"}, True),
        ({"statusLine": {"command": "date"}}, True),
        ({"hooks": {"PreToolUse": [{"matcher": "Edit", "command": "./check"}]}}, True),
        ({"hooks": {"PreToolUse": [{"hooks": [{"command": "./check"}]}]}}, True),
        ({"hooks": {"PostToolUse": [{"matcher": "Edit"}]}}, False),
        ({"hooks": []}, False),
    ],
)
def test_faults_outside_permissions_can_drop_the_rules(claude, more, dropped):
    assert claude(more=more, deny=["Bash(ls)"]).run("ls") == ("allow" if dropped else "deny")


@pytest.mark.parametrize("matcher", ["Edit, Bash", "Edit | Bash"])
def test_a_matcher_may_list_names_with_commas_and_spaces(claude, matcher):
    hooks = {"PreToolUse": [{"matcher": matcher, "hooks": [{"type": "command", "command": "./check"}]}]}
    assert claude(hook={"exit_code": 2}, more={"hooks": hooks}).run("ls") == "deny"


def test_a_hook_s_answer_with_a_mistyped_field_never_allows(claude):
    assert claude(hook=hook_says("allow", permissionDecisionReason=1)).run("make") == "ask"
    assert claude(hook=hook_says("deny", permissionDecisionReason=1)).run("ls") == "unknown"


def hook_on(matcher, **more):
    return {"hooks": {"PreToolUse": [{"matcher": matcher, "hooks": [{"type": "command", "command": "x", **more}]}]}}


@pytest.mark.parametrize(
    ("settings", "decision"),
    [
        (hook_on("mcp__my-db__.*"), "allow"),
        (hook_on("Bash, mcp__my-db__get"), "allow"),
        (hook_on("mcp__my-db"), "ask"),
        (hook_on("*", **{"async": True}), "ask"),
        (hook_on("*", **{"if": "Bash(git *)"}), "unknown"),
        ({**hook_on("*"), "disableAllHooks": True}, "ask"),
        ({**hook_on("*"), "model": 1}, "ask"),
    ],
)
def test_a_hook_s_allow_counts_only_if_the_hook_runs(claude, settings, decision):
    assert claude(hook=hook_says("allow"), more=settings).decide("mcp__my-db__get") == decision


@pytest.mark.parametrize(
    ("settings", "decision"),
    [
        ({"deniedMcpServers": [{"serverName": "db"}]}, "deny"),
        ({"deniedMcpServers": [{"serverName": "other"}]}, "allow"),
        ({"deniedMcpServers": [{"serverCommand": ["db"]}]}, "unknown"),
        ({"allowedMcpServers": []}, "deny"),
        ({"allowedMcpServers": [{"serverName": "db"}]}, "allow"),
    ],
)
def test_the_lists_of_mcp_servers(claude, settings, decision):
    assert claude(allow=["mcp__db"], more=settings).decide("mcp__db__get") == decision


def test_an_mcp_rule_with_a_star_as_specifier_is_ignored(claude):
    assert claude(allow=["mcp__db__get(*)"]).decide("mcp__db__get") == "ask"


def test_plan_mode_allows_only_read_only_mcp_tools(claude):
    gate = claude("plan", allow=["mcp__db"])
    hints = ({"readOnlyHint": True}, {}, None)
    assert [gate.decide("mcp__db__get", annotations=one) for one in hints] == ["allow", "ask", "unknown"]


def test_writes_outside_the_working_folders_can_be_blocked(harness):
    switches = {"blockWritesOutsideWorkingDirectories": True, "defaultMode": "bypassPermissions"}
    gate = harness("claude-code", {"user/settings.json": {"permissions": switches}})
    files = ("a", "/srv/a", ".claude/settings.json", "/home/dev/.claude/plans/a.md")
    assert [gate.decide("Write", file_path=path) for path in files] == ["allow", "deny", "deny", "unknown"]
    assert gate.run("echo > /srv/a") == "allow"


def test_one_file_that_blocks_outside_reads_is_enough(harness):
    def blocking(on):
        return {"permissions": {"blockReadsOutsideWorkingDirectories": on, "allow": ["Read"]}}

    gate = harness("claude-code", {"user/settings.json": blocking(True), "project/settings.json": blocking(False)})
    assert gate.decide("Read", file_path="/srv/a") == "deny"


@pytest.mark.parametrize(("scope", "decision"), [("user", "deny"), ("project", "ask")])
def test_prompts_can_be_denied(harness, scope, decision):
    gate = harness("claude-code", {f"{scope}/settings.json": {"permissions": {"denyInsteadOfPrompting": True}}})
    assert [gate.run("make"), gate.run("ls")] == [decision, "allow"]
