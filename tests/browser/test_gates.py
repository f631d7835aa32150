import json

from playwright.sync_api import expect


def open_permissions(app):
    app.page.locator("#inspect details.optional > summary").click()


def test_a_deny_is_traced_to_its_line_and_follows_the_fields(app):
    open_permissions(app)
    config = {"permissions": {"allow": ["Bash(git *)"], "deny": ["Bash(git push *)"]}}
    app.fill(call={"name": "Bash", "arguments": {"command": "make && git push"}}, permissions=config)
    app.click("Gate", exact=True)
    expect(app.result).to_contain_text("Claude Code denies this call")
    expect(app.result.locator(".gate-escapes")).to_contain_text("git -C . push")
    expect(app.result.locator(".gate-four > li")).to_have_count(4)
    app.assert_accessible()

    app.result.get_by_role("list", name="Trace").get_by_role("button", name="line 7").click()
    assert (
        app.box("permissions").evaluate("box => box.value.slice(box.selectionStart, box.selectionEnd)")
        == '"Bash(git push *)"'
    )

    app.fill(call={"name": "Bash", "arguments": {"command": "make"}})
    app.click("Gate", exact=True)
    app.click("Copy rule")
    assert json.loads(app.clipboard()) == {"permissions": {"allow": ["Bash(make)"]}}
    app.page.get_by_text("Harness, mode, folders and hooks").click()
    app.page.get_by_label("Mode").select_option("dontAsk")
    expect(app.result).to_contain_text("dontAsk mode denies whatever would ask")
    app.fill(hook={"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "allow"}})
    expect(app.result).to_contain_text("Claude Code allows this call")
    app.page.reload()
    expect(app.box("hook")).to_be_visible()


def test_the_gate_tab_leads_to_the_box_that_it_lacks(app):
    app.fill(call={"name": "Bash", "arguments": {"command": "make"}})
    app.click("Gate", exact=True)
    app.click("Add yours")
    expect(app.box("permissions")).to_be_focused()
    expect(app.box("hook")).to_be_hidden()


def test_dropped_configs_are_reviewed_and_their_scope_can_be_corrected(app):
    open_permissions(app)
    app.open_files("permissions", ("default.rules", b'prefix_rule(["curl"], "forbidden")'), ("config.toml", b"# empty"))
    expect(app.result).to_contain_text("Codex config: no problem found, and 1 deny rule")
    app.assert_accessible()
    app.result.get_by_label("Scope of default.rules").select_option("project")
    expect(app.result).to_contain_text("does not trust this project")
