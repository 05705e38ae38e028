import shutil
from contextlib import AsyncExitStack

import pytest
from playwright.async_api import async_playwright, expect

from adapters.web.trace_file import trace_file
from tests.fakes.bot import start_bot
from tests.fakes.model import FakeModel, letter
from tests.fakes.smtp import FakeSmtp

pytestmark = pytest.mark.browser

NOTES = "Email ana@example.com a payment reminder\n- invoice 1042 for $900 is still open"
MARKUP = '<img src=x onerror="document.title=1"> **bold** </textarea><b>R&amp;D</b>'
expect.set_options(timeout=20_000)


@pytest.fixture
async def page():
    """Fails the test on any script error or breach of the content security policy."""
    async with async_playwright() as playwright:
        chromium = next(filter(None, map(shutil.which, ("chromium", "google-chrome"))), None)
        browser = await playwright.chromium.launch(executable_path=chromium)
        tab = await browser.new_page(permissions=["clipboard-read", "clipboard-write"])
        problems = []
        tab.on("pageerror", problems.append)
        tab.on("console", lambda said: "Security Policy" in said.text and problems.append(said))
        yield tab
        await browser.close()
    assert problems == []


@pytest.fixture
async def visit(page):
    async with AsyncExitStack() as held:

        async def start(environment):
            app = await start_bot(environment)
            held.push_async_callback(app.stop)
            await page.goto(app.url)
            return app

        yield start


async def say(page, text):
    await page.get_by_label("Your notes or reply").fill(text)
    await page.keyboard.press("Control+Enter")


def button(page, label):
    return page.get_by_role("button", name=label).last


async def test_question_draft_revise_approve_and_trace(page, visit):
    with FakeSmtp() as smtp:
        await visit(smtp.env | {"DRAFTGATE_UNDO_SECONDS": "0"})
        await button(page, "A vague one").click()
        await expect(page.locator(".card.question")).to_contain_text("TBD")
        await say(page, "$900")

        sentence = page.locator("[data-cites]", has_text="$900")
        await sentence.focus()
        await expect(page.locator("[data-note].lit").first).to_contain_text("$900")
        await page.locator("[data-note]", has_text="1042").hover()
        await expect(page.locator("[data-cites].lit").first).to_contain_text("1042")

        await button(page, "Revise").click()
        await page.get_by_label("What should change?").fill("change $900 to $950")
        await page.keyboard.press("Control+Enter")
        await page.get_by_role("tab", name="Changes").click()
        await expect(page.locator(".changes ins").first).to_contain_text("950")

        await page.reload()
        shown = await page.locator(".sheet .letter").inner_text()
        await button(page, "Copy").click()
        copied = await page.evaluate("navigator.clipboard.readText()")
        assert copied.replace("\n- ", "\n").split() == shown.split()  # the page draws its bullets
        await button(page, "Approve and send").click()
        await expect(page.get_by_role("heading", name="Sent", exact=True)).to_be_visible()
        assert [mail.text for mail in smtp.mails] == [copied]

    await page.get_by_role("link", name="Trace").click()
    current = page.locator("[data-step][aria-current]")
    await button(page, "Play").click()
    await expect(current).not_to_contain_text("Read")
    await button(page, "Pause").click()
    await page.locator("[data-step]", has_text="Write").last.click()
    await expect(page.locator(".frames article:visible ins").first).to_contain_text("950")
    await page.keyboard.press("ArrowRight")
    await expect(current).to_contain_text("Verify")


async def test_markup_stays_text_on_every_page_and_in_the_trace_file(page, visit, tmp_path):
    app = await visit({})
    await say(page, f"{NOTES}\n- {MARKUP}")
    await expect(page.locator(".said")).to_contain_text(MARKUP)
    await expect(page.locator(".sheet")).to_contain_text("onerror")
    await button(page, "Edit").click()
    await page.get_by_role("textbox", name="Message").fill(MARKUP)
    await button(page, "Save").click()
    await expect(page.locator(".sheet .letter")).to_have_text(MARKUP.replace("**", ""))
    await button(page, "Edit").click()
    await expect(page.get_by_role("textbox", name="Message")).to_have_value(MARKUP)
    assert await page.locator("img[src=x]").count() == 0

    [thread] = await app.view.threads("web:local")
    saved = tmp_path / "trace.html"
    saved.write_text(trace_file(await app.view.transcript("web:local", thread.thread)))
    for url in (f"{page.url}/trace", saved.as_uri()):
        await page.goto(url)
        await expect(page.locator(".frames article:visible")).to_contain_text("<img src=x")
        await button(page, "Next step").click()
        await expect(page.locator("output")).to_contain_text("2 of")
        assert await page.locator("img[src=x]").count() == 0


async def test_stages_show_live_and_a_finding_is_underlined(page, visit):
    with FakeModel(latency=lambda call: 1) as model:
        model.script("write", letter("Hi,\n\nInvoice 1042 for $990 is still open. [n1]"))
        model.script("revise", "not a revision")
        await visit(model.env)
        await expect(page.locator(".model summary")).to_contain_text("claude")
        await say(page, NOTES)
        await expect(page.get_by_label("Stages")).to_contain_text("Looking for gaps")
        await expect(page.locator(".sheet mark.fault")).to_have_text("$990")
        await expect(button(page, "Approve")).to_have_count(0)


async def test_the_check_tab_points_at_a_changed_value(page, visit):
    await visit({})
    await page.get_by_role("link", name="Check a draft").click()
    await button(page, "Try the example").click()
    await expect(page.locator("mark.fault").first).to_contain_text("$4,800")
    await page.locator("[name=draft]").fill("Something else")
    await expect(page.locator("#checked")).to_be_empty()


async def test_it_fits_a_phone_and_keeps_notes_that_could_not_be_sent(page, visit):
    await page.set_viewport_size({"width": 360, "height": 700})
    app = await visit({})
    await say(page, f"{NOTES}\n- see https://example.com/{'x' * 200}")
    await button(page, "Approve").click()
    await button(page, "Menu").click()
    await expect(page.locator("#threads")).to_contain_text("reminder")
    assert await page.locator("main").evaluate("main => main.scrollWidth") <= 360
    await page.keyboard.press("Escape")

    await app.stop()
    await say(page, "one more thing")
    await expect(page.locator("#composer .problem")).to_contain_text("not answering")
    await expect(page.get_by_label("Your notes or reply")).to_have_value("one more thing")


def box(page):
    return page.get_by_label("Your notes or reply")


async def test_typed_text_outlives_a_reload_a_switch_an_example_and_escape(page, visit):
    await visit({})
    await box(page).fill("half a thought")
    await page.reload()
    await expect(box(page)).to_have_value("half a thought")
    await button(page, "A clear request").click()
    await button(page, "Edit").click()
    await page.get_by_role("textbox", name="Message").fill("My own words")
    await page.keyboard.press("Escape")

    await box(page).fill("half a reply")
    await page.get_by_role("link", name="New request").click()
    await expect(box(page)).to_have_value("half a thought")
    await page.locator("#threads a").click()
    await expect(box(page)).to_have_value("half a reply")
    await button(page, "Edit").click()
    await expect(page.get_by_role("textbox", name="Message")).to_have_value("My own words")
    await button(page, "Discard it").click()
    assert "4,200" in await page.get_by_role("textbox", name="Message").input_value()

    await page.goto(page.url.partition("/t/")[0])
    await say(page, NOTES)
    await expect(button(page, "Approve")).to_be_visible()
    await page.get_by_role("link", name="New request").click()
    await expect(page.locator(".welcome")).to_be_visible()
    await expect(box(page)).to_have_value("")


async def test_a_refusal_keeps_what_was_typed(page, visit):
    await page.set_viewport_size({"width": 360, "height": 700})
    app = await visit({})
    empty = {"name": "empty.txt", "mimeType": "text/plain", "buffer": b""}
    await page.locator("[type=file]").set_input_files(empty)
    await say(page, NOTES)
    await expect(page.locator("#composer .problem")).to_contain_text("empty.txt")
    await expect(box(page)).to_have_value(NOTES)

    await button(page, "Menu").click()
    await page.get_by_role("link", name="Profile and drafts").click()
    await button(page, "Edit profile").click()
    await page.get_by_label("Time zone").fill("Europe/Berlim")
    await button(page, "Save").click()
    await expect(page.locator("dialog .problem")).to_contain_text("not a time zone")
    await page.get_by_label("Time zone").fill("Europe/Berlin")
    await button(page, "Save").click()
    await expect(page.locator("#posts")).to_contain_text("Europe/Berlin")
    assert (await box(page).bounding_box())["width"] > 300

    await button(page, "Remove empty.txt").click()
    too_long = "word " * 5000
    await say(page, too_long)
    await app.idle()
    await expect(page.locator("#posts")).to_contain_text("20,000")
    await expect(box(page)).to_have_value(too_long)


async def test_menus_focus_and_notices_follow_what_happened(page, visit):
    await visit({})
    await say(page, NOTES)
    await page.locator(".menu summary").click()
    await page.keyboard.press("Tab")
    await page.keyboard.press("Escape")
    await expect(page.locator(".menu summary")).to_be_focused()

    await button(page, "Options").click()
    await expect(page.locator("[name=format]")).to_have_value("email")
    await page.locator("[name=format]").select_option("whatsapp")
    await page.route("**/*", lambda route: route.abort())
    await button(page, "Reply").click()
    await expect(page.locator("#composer .problem")).to_contain_text("not answering")
    await page.unroute("**/*")
    await page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    await expect(page.locator(".problem:visible")).to_have_count(0)
    await button(page, "Reply").click()
    await expect(page.locator(".card.draft")).to_contain_text("WhatsApp")
    await page.reload()
    await expect(page.locator("[name=format]")).to_have_value("whatsapp")


async def test_each_variant_has_a_button_and_the_tab_follows_the_choice(page, visit):
    with FakeModel() as model:
        for greeting in ("Hi", "Hello", "Dear"):
            model.script(
                "write",
                letter(f"{greeting} Ana,\n\nInvoice 1042 for $900 is still open. [n1]"),
                times=1,
            )
        await visit(model.env | {"DRAFTGATE_VARIANTS": "3"})
        await say(page, NOTES)
        await page.get_by_role("tab", name="Variants").click()
        other = page.locator(".variant").last
        text = await other.locator(".letter").text_content()
        await other.get_by_role("button", name="Use this one").click()

        await expect(page.locator(".card.draft h2")).to_contain_text("Draft 2")
        await page.get_by_role("tab", name="Variants").click()
        await expect(page.locator(".variant", has_text="This draft")).to_contain_text(text)
        await expect(page.locator(".variants")).not_to_contain_text("0.00")


async def test_ollama_is_added_from_the_first_screen(page, visit):
    with FakeModel(key="unused") as model:
        await visit({})
        await box(page).fill(NOTES)
        await page.get_by_label("API key or Ollama address").fill(model.url)
        await button(page, "Try and save").click()
        await page.get_by_label("Which model should write?").select_option("small:1b")
        await button(page, "Try and save").click()
        await expect(page.locator(".model summary")).to_contain_text("small:1b")
        await expect(box(page)).to_have_value(NOTES)


async def test_the_picker_sets_the_send_time(page, visit):
    with FakeSmtp() as smtp:
        await visit(smtp.env)
        await say(page, NOTES)
        await page.locator(".menu summary").click()
        await button(page, "Schedule").click()
        await page.get_by_label("Send at").fill("2099-03-05T21:15")
        await button(page, "Set the time").click()
        await expect(page.locator(".card.draft .fields")).to_contain_text("21:15")


async def test_one_message_each_is_read_page_by_page_and_sent(page, visit):
    rows = "".join(f"\nPat {n}\tp{n}@example.com\t${100 + n}" for n in range(1, 13))
    ask = "Write to each of them about your price\n- from 1 May it is {{Price}} a month"
    with FakeSmtp() as smtp:
        await visit(smtp.env | {"DRAFTGATE_UNDO_SECONDS": "0"})
        await say(page, f"{ask}\nName\tEmail\tPrice{rows}\nEd\ted@\t$5")
        await button(page, "Read every row").wait_for()
        await button(page, "Read every row").click()
        await button(page, "Next").click()
        await expect(page.get_by_role("dialog")).to_contain_text("$112")
        await page.keyboard.press("Escape")
        smtp.refuse = {"p3@example.com": "550 No such user"}
        await button(page, "Approve").click()
        await expect(page.locator(".card.outcome").last).to_contain_text("11 of 12")
        assert len(smtp.mails) == 11
