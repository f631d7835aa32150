import json

from playwright.sync_api import expect

TAGS = {"type": "object", "properties": {"tags": {"type": "array"}}, "required": ["tags"]}
LIMIT = {"type": "object", "properties": {"limit": {"type": "integer", "minimum": 1}}}
TOOLS = [{"name": "tag", "inputSchema": TAGS}, {"name": "notes.list", "inputSchema": LIMIT}]


def test_from_a_cell_to_a_rewrite(app):
    app.fill(tools=TOOLS)
    expect(app.result.locator(".verdict")).to_have_text("An MCP client should accept both tools.")
    app.click("notes.list at Anthropic strict: refused")
    expect(app.result.locator(".line.error", has_text='"minimum"')).to_contain_text("not supported")
    app.click("Make it fit Anthropic strict")
    expect(app.result).to_contain_text("passes the rules")
    expect(app.result).to_contain_text("failed before, passes now")
    app.assert_accessible()
    app.click("Copy all 2")
    assert [tool["name"] for tool in json.loads(app.clipboard())["tools"]] == ["tag", "notes_list"]


def test_from_an_error_to_the_catalogue_and_back(app):
    error = "Invalid schema for function 'tag': In context=('properties', 'tags'), array schema missing items."
    app.fill(call=error, tools=TOOLS)
    expect(app.result.locator(".verdict")).to_have_text("OpenAI's error is about tag.")
    app.assert_accessible()
    app.page.goto(app.url + app.result.get_by_role("link", name="tool-name-invalid").get_attribute("href")[1:])
    entry = app.page.locator("section:target")
    expect(entry).to_be_in_viewport()
    entry.get_by_role("link", name="Open the example").click()
    expect(app.result.locator(".verdict")).to_have_text("Anthropic would refuse files.read.")
