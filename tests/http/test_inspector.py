"""The inspector in a real browser."""

import shutil
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect, sync_playwright
from starlette.responses import HTMLResponse

from pixie.store.profiles import PROFILES
from pixie.turn.inspecting import paging
from pixie.worker import status
from tests.http.support import TOKEN, eventually, serving, stored
from tests.library import import_file, new_chat, pair_id, work_off, write_history

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="no chromium is on PATH")
expect.set_options(timeout=20_000)

QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]
MARKUP = "<img src=x onerror=alert(1)>"
SISTER = "My sister Mia lives in Lisbon."
BEAGLE = "I have a beagle called Biscuit."
VIEWS = ["Profiles", "Memories", "Mood", "Resolutions", "Last reply", "Seed character", "Jobs"]


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)


@pytest.fixture
def page(browser, url):
    """Every test also shows that the page raises nothing and asks only its own server."""
    mishaps = []

    def requested(request):
        if not request.url.startswith("http://127.0.0.1:") or TOKEN in request.url.split("#")[0]:
            mishaps.append(request.url)

    with browser.new_context(base_url=url) as context:
        context.on("request", requested)
        context.on("weberror", lambda failure: mishaps.append(failure.error.stack))
        yield context.new_page()
        assert context.cookies() == []
    assert mishaps == []


@pytest.fixture(autouse=True)
def no_waiting_for_workers(monkeypatch):
    monkeypatch.setattr(status, "PING_SECONDS", 0)


def visit(page, chat, view="profiles", **more):
    page.goto(f"/#{urlencode({'token': TOKEN, 'view': view} | chat.key._asdict() | more)}")


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def show(page, view):
    page.get_by_role("navigation").get_by_role("link", name=view).click()
    expect(page.get_by_role("heading", level=1)).to_have_text(view)
    expect(page.locator(".loading")).to_have_count(0)


def tell(chat, folder, lines):
    import_file(chat, write_history(folder / "chat.jsonl", lines))
    work_off(chat)


@pytest.fixture
def brief(chat, tmp_path):
    tell(chat, tmp_path, [(3, "user", SISTER), (2, "user", BEAGLE)])
    return chat


@pytest.fixture(scope="module")
def rich(pixie, tmp_path_factory):
    """A pair with something in every view, and markup wherever people can write."""
    chat = pixie.pair(f"a/b?{new_chat(pixie).key.user} {MARKUP}", "nova#%")
    chat.character.configure(user_name=f"Ana {MARKUP}", character_name="Nova", timezone="UTC")
    facts = [SISTER, "My sister Mia has twins.", f"I work as a nurse in Kiel {MARKUP}."]
    lines = [
        line
        for day, said in enumerate([*facts, *["Okay."] * 19])
        for line in [(40 - day, "user", said), (40 - day, "assistant", f"{MARKUP} and then {day}?")]
    ]
    tell(chat, tmp_path_factory.mktemp("rich"), lines)
    unasking = [("user", "Fine."), ("assistant", f"{MARKUP} and then nothing.")] * 25
    tell(
        chat,
        tmp_path_factory.mktemp("later"),
        [(1, r, f"{t} {n}") for n, (r, t) in enumerate(unasking)],
    )
    chat.character.add_seed(f"You are kind. {MARKUP}")
    turn = chat.listen(f"Where does my sister Mia live? {MARKUP}", labels={"emotion": "<i>odd"})
    chat.log.write("guard", f"Checked {MARKUP}", turn_id=turn.id)
    chat.replied(turn.id, f"In Lisbon. {'o' * 300}")
    return chat


def test_the_token_is_pasted_once_and_locking_forgets_it(page):
    page.goto("/")
    page.get_by_label("Token").fill("wrong")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("not this Pixie’s token")
    page.get_by_label("Token").fill(f" {TOKEN} ")
    page.keyboard.press("Enter")
    expect(page.get_by_role("navigation")).to_be_visible()

    page.reload()
    button(page, "Lock").click()

    expect(page.get_by_label("Token")).to_be_focused()
    assert page.evaluate("localStorage.length") == 0


def test_a_links_token_leaves_the_address_and_a_wrong_one_displaces_nothing(page, chat):
    visit(page, chat)
    expect(button(page, "Distil now")).to_be_visible()
    assert TOKEN not in page.url

    visit(page, chat, "seed", token="wrong")

    expect(page.get_by_role("heading", name="In force")).to_be_visible()


def test_every_view_shows_markup_as_text_and_asks_only_its_origin(page, url, rich):
    asked, complaints = [], []
    page.on("request", lambda request: asked.append(request.url))
    page.on("console", lambda message: complaints.append(message.text))
    page.set_viewport_size({"width": 360, "height": 700})
    visit(page, rich)
    for view in VIEWS:
        show(page, view)
        for summary in page.locator("summary").all()[:2]:
            summary.click()
        if view != "Jobs":
            expect(page.locator("main")).to_contain_text(MARKUP)
            expect(page.get_by_role("alert")).to_have_count(0)

        assert page.locator("main img, main i").count() == 0
        assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert all(each.startswith(f"{url}/") for each in asked)
    assert complaints == []


def test_the_browser_itself_refuses_markup_in_the_page(page):
    page.goto("/")

    with pytest.raises(Exception, match="TrustedHTML"):
        page.evaluate("document.body.innerHTML = '<b>bold</b>'")


def test_another_site_cannot_frame_the_page_or_act_with_its_token(page, url, brief):
    visit(page, brief)
    expect(button(page, "Distil now")).to_be_visible()
    data = f"{url}/pairs/{brief.key.user}/{brief.key.character}/messages/forget"
    send = (
        "to => fetch(to, {method: 'POST', mode: 'no-cors', credentials: 'include'}).catch(String)"
    )

    with serving(HTMLResponse(f'<iframe src="{url}/"></iframe>')) as other:
        with page.expect_console_message(lambda message: "frame-ancestors" in message.text):
            page.goto(other)
        with page.expect_response(data) as answer:
            page.evaluate(send, data)

    assert answer.value.status == 401


def test_the_views_tell_what_things_rest_on(page, rich):
    visit(page, rich)
    core = page.locator(".user .facet").first
    core.get_by_text("Rests on").click()
    expect(core.locator("blockquote").filter(has_text="nurse")).to_contain_text(MARKUP)

    show(page, "Resolutions")
    questions = page.locator(".resolution").filter(has_text="closing question")
    expect(questions.locator(".measure li").first).to_contain_text("100%")
    expect(questions.locator(".measure li").last.locator("b")).to_have_text("0%")
    questions.get_by_text("Rests on").click()
    button(questions, "Next").click()
    expect(questions.locator("blockquote").last).to_contain_text("and then 0?")

    show(page, "Last reply")
    expect(page.locator(".particular").filter(has_text=SISTER)).to_be_visible()
    expect(page.locator(".particular").filter(has_text="my resolution").first).to_be_visible()

    show(page, "Jobs")
    expect(page.get_by_role("alert").first).to_contain_text("No worker answers")
    expect(page.get_by_role("link", name="Flower")).to_have_attribute(
        "href", f"http://127.0.0.1:{rich.path.services.settings.flower_port}"
    )


def test_memories_and_moods_are_explored_with_the_keyboard(page, rich, monkeypatch):
    monkeypatch.setattr(paging, "PAGE_SIZE", 1)
    visit(page, rich, "memories")
    page.get_by_role("searchbox").fill("sister MIA")
    expect(page.locator(".pager")).to_contain_text("1 of 2")
    button(page, "Next").press("Enter")
    expect(page.locator(".memory h2")).to_have_text(SISTER)
    expect(button(page, "Next")).to_be_focused()
    expect(page.get_by_role("img", name="Fading curve").locator(".point")).to_be_visible()

    page.locator(".connections").get_by_text("twins").press("Enter")
    expect(page.locator(".memory h2")).to_contain_text("twins")
    expect(page.locator(".memory")).to_be_focused()

    show(page, "Mood")
    expect(page.locator(".readout")).to_contain_text("<i>odd")
    page.get_by_role("group", name="Mood chart").press("ArrowLeft")
    expect(page.locator(".readout")).not_to_contain_text("<i>odd")


def test_a_memory_is_corrected(page, brief):
    visit(page, brief, "memories")
    page.get_by_role("link", name=SISTER).first.click()
    expect(page.locator(".memory h2")).to_have_text(SISTER)
    button(page, "Correct").click()
    page.get_by_label("What is true").fill(" ")
    button(page, "Save correction").click()
    expect(page.get_by_role("dialog").get_by_role("alert")).to_contain_text("empty")

    page.get_by_label("What is true").fill("My sister Mia lives in Faro.")
    button(page, "Save correction").click()

    expect(page.locator(".memory h2")).to_contain_text("Faro")
    assert stored(brief) == ["My sister Mia lives in Faro.", BEAGLE]


def test_a_memory_is_forgotten_only_after_a_confirmation(page, brief):
    visit(page, brief, "memories")
    button(page, "Forget").click()
    expect(page.get_by_role("dialog").locator("blockquote")).to_have_text(BEAGLE)
    page.keyboard.press("Enter")
    expect(page.get_by_role("dialog")).to_have_count(0)
    assert stored(brief) == [SISTER, BEAGLE]

    button(page, "Forget").click()
    button(page, "Forget for good").click()

    expect(page.locator(".memory h2")).to_have_text(SISTER)
    expect(page.locator("aside")).to_contain_text("1 message")
    assert stored(brief) == [SISTER]


def test_the_seed_character_is_set_edited_removed_and_restored(page, chat):
    visit(page, chat, "seed")
    page.get_by_label("New instruction").fill("You are dry-witted.")
    button(page, "Add").click()
    button(page, "Edit").click()
    page.get_by_role("dialog").get_by_role("textbox").fill("You love old maps.")
    button(page, "Save").click()
    expect(page.locator(".seeds > .seed")).to_contain_text("old maps")
    assert "You love old maps." in chat.listen("Hello.").prompt

    button(page, "Remove").click()
    expect(page.locator(".seeds > .seed")).to_have_count(0)
    page.get_by_text("Removed").click()
    button(page, "Restore").first.click()

    expect(page.locator(".seeds > .seed")).to_contain_text("dry-witted")
    assert [seed.text for seed in chat.character.seeds() if seed.active] == ["You are dry-witted."]


def test_a_distillation_is_run(page, brief):
    with brief.path.services.database.transaction() as db:
        PROFILES.replace(db, pair_id(brief), [])
    work_off(brief)
    visit(page, brief)
    expect(page.get_by_text("Nothing to go on yet.")).to_have_count(10)

    button(page, "Distil now").click()
    eventually(lambda: work_off(brief) and brief.views.profiles()["user"]["core"].text)

    expect(page.get_by_role("status")).to_contain_text("up to date")
    expect(page.locator(".user .facet").first).to_contain_text("Biscuit")


def test_empty_views_say_so_and_another_pair_can_be_chosen(page, chat, rich):
    visit(page, chat, "memories", user="nobody")
    expect(page.locator(".empty")).to_contain_text("No such pair")

    page.get_by_label("Pair").select_option(label=" & ".join(chat.key))

    for view in ("Memories", "Mood", "Resolutions", "Last reply"):
        show(page, view)
        expect(page.locator(".empty strong")).to_contain_text("No ")


def test_without_the_database_the_page_says_why(page, serve, tmp_path):
    with serve(database_url=f"postgresql://pixie@/pixie?host={tmp_path}") as url:
        page.goto(f"{url}/#token={TOKEN}")
        expect(page.get_by_role("alert")).to_contain_text("database is not available")
        show(page, "Jobs")
        expect(page.get_by_role("link", name="Flower")).to_be_visible()
    button(page, "Refresh").click()

    expect(page.get_by_role("alert").filter(has_text="Pixie does not answer")).to_be_visible()
