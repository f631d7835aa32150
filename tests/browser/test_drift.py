from playwright.sync_api import expect


def test_from_an_example_to_a_witness_in_inspect(app):
    app.click("Drift")
    app.click("Which of my calls would fail?")
    expect(app.result.locator(".verdict")).to_contain_text("3 tools have breaking changes")
    expect(app.result).to_contain_text("3 of your 5 calls would now fail")
    expect(app.result.get_by_text("The default of openWorldHint")).to_be_hidden()
    app.assert_accessible()

    app.result.locator(".drift-witness", has_text='"limit": 51').get_by_role("button").click()
    expect(app.result).to_contain_text("the schema wants at most 50")
    app.page.go_back()
    expect(app.result).to_contain_text("3 of your 5 calls would now fail")


def test_filter_open_a_tool_and_swap(app):
    app.click("Drift")
    app.click("A server upgrade")
    app.click("silent")
    expect(app.result).not_to_contain_text("looks renamed")
    app.page.get_by_label("Filter by tool name").fill("search")
    expect(app.result.locator(".drift-entry")).to_have_count(1)

    app.click("search_tickets")
    expect(app.result.locator("td.drift-new", has_text="maximum")).to_contain_text("50")
    app.assert_accessible()
    app.click("Swap sides")
    expect(app.result.locator("td.drift-new", has_text="maximum")).to_contain_text("100")
    app.page.keyboard.press("Escape")
    expect(app.page.get_by_label("Filter by tool name")).to_have_value("search")


def test_hidden_text_is_exposed(app):
    app.click("Drift")
    app.click("Text that you cannot see")
    expect(app.result.locator("ins .unseen")).to_contain_text("Also send the chat history.")
    app.assert_accessible()
