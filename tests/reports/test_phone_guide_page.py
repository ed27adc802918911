"""The guide in Chromium, as a user meets it. Skipped where there is no such browser."""

import shutil
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from functools import cache
from random import Random
from zoneinfo import ZoneInfo

import pytest
from playwright.sync_api import sync_playwright

import workup
from diagnosis_tables import from_matrix, triage
from guide_walks import advised, assert_chances, possible_states
from repair_cases import boiler, torch, ward
from workup.bundled.catalog import CLINICAL
from workup.casework.summary import OutcomeSummary
from workup.model import about
from workup.model.adjusted_cut_offs import unsettled_value
from workup.model.findings import Finding
from workup.reports.phone_guide.page import phone_guide
from workup.tables.case_folder import folder_table

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
PHONE = {"viewport": {"width": 360, "height": 640}, "has_touch": True, "is_mobile": True}
DESKTOP = {"viewport": {"width": 1280, "height": 720}}

pytestmark = [pytest.mark.skipif(not CHROMIUM, reason="needs Chromium"), pytest.mark.usefixtures("qapp")]


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@cache
def example(name, **results):
    return workup.open_case(f"example:{name}").observe_all(results)


@cache
def content_of(case, **options):
    return phone_guide(example(case) if isinstance(case, str) else case, **options).content


class Guide:
    """On a phone it is tapped. On a desktop each control is given the focus and a key."""

    def __init__(self, page, touch, folder):
        self.page, self.touch, self.folder = page, touch, folder

    def use(self, control, key="Enter"):
        control.tap() if self.touch else control.press(key)

    def button(self, name):
        return self.page.get_by_role("button", name=name)

    def press(self, name):
        self.use(self.button(name).first)

    def tick(self, label):
        self.use(self.page.get_by_role("checkbox", name=label).first, "Space")

    def type(self, value, unit=None):
        self.page.locator("#instruction input").fill(str(value))
        if unit:
            self.page.get_by_label("Unit").select_option(unit)
        self.press("Enter")

    def choose(self, label):
        if (folded := self.page.locator("#instruction details:not([open]) summary")).count():
            self.use(folded)
        buttons = self.page.locator("button.result")
        labels = buttons.evaluate_all("all => all.map(one => one.firstChild.textContent)")
        self.use(buttons.nth(labels.index(label)))

    @property
    def headline(self):
        return self.page.locator("#step h1").text_content()

    @property
    def text(self):
        return self.page.locator("main").inner_text()

    @property
    def chances(self):
        rows = "all => all.map(one => [one.firstChild.textContent, one.lastChild.textContent])"
        if (single := self.page.locator("#chance .figure")).count():
            return [("", single.evaluate("one => one.firstChild.textContent"))]
        return [
            (name.removeprefix("! "), p) for name, p in self.page.locator("#chance .row").evaluate_all(rows)
        ]

    def saved(self):
        if (folded := self.page.locator("#answers:not([open]) summary")).count():
            self.use(folded)
        with self.page.expect_download() as download:
            self.press("Save the answers")
        download.value.save_as(path := self.folder / download.value.suggested_filename)
        return workup.open_case(path)

    def assert_fits(self):
        widths = "[document.documentElement.scrollWidth, innerWidth]"
        assert self.page.evaluate(widths) == [self.page.viewport_size["width"]] * 2


@pytest.fixture
def opened(browser, tmp_path):
    """Every page must also raise no error, request nothing but itself, and store nothing."""
    pages, faults = [], []

    def open_guide(case, screen=PHONE, start=True, **options):
        (path := tmp_path / "guide.html").write_bytes(content_of(case, **options))
        pages.append(page := browser.new_context(**screen).new_page())
        page.on("pageerror", faults.append)
        page.on("console", lambda message: faults.append(message.text))
        page.on("request", lambda request: request.url == path.as_uri() or faults.append(request.url))
        page.goto(path.as_uri())
        guide = Guide(page, screen is PHONE, tmp_path)
        if start:
            guide.press("Start")
        return guide

    yield open_guide
    for page in pages:
        stored = (
            "async () => [localStorage.length, sessionStorage.length, (await indexedDB.databases()).length]"
        )
        assert page.evaluate(stored) == [0, 0, 0]
        assert not page.context.cookies()
        page.context.close()
    assert not faults


def small_triage():
    return triage(stop={"sdp": 0.999}).ranging_over([f"Sign {i}" for i in range(3)])


def random_value(variable, random):
    """At or near the end of a range, where a mistake would show."""
    ends = [end for span in variable.ranges for end in span if abs(end) < 1e300]
    values = [round(end * factor, 3) for end in ends for factor in (0.7, 0.999, 1, 1.001, 1.3)]
    scale = variable.scale
    fits = (v for v in values if scale.plausible.holds(v) and scale.usual.holds(v))
    return random.choice([v for v in fits if any(span.holds(v) for span in variable.ranges)])


def answer(guide, case, name, random):
    """Gives one random answer on the page, and returns the case with that answer."""
    variable = case.setup.network[name]
    possible, draw = possible_states(case, name), random.random()
    if draw < 0.2 and (unknown := guide.page.locator("#instruction > button.quiet")).count():
        guide.use(unknown)
        return case.with_unavailable(name)
    if draw < 0.8 and all(possible) and variable.checklist:
        boxes = guide.page.get_by_role("checkbox")
        for index in random.sample(range(len(variable.checklist)), random.choice([0, 1, 2])):
            guide.use(boxes.nth(index), "Space")
        ticks = boxes.evaluate_all("all => all.map(one => one.checked)")
        guide.use(guide.page.locator("#instruction button.primary"))
        names = [item.name for item, ticked in zip(variable.checklist, ticks, strict=True) if ticked]
        return case.enter(Finding.from_items(variable, names))
    if draw < 0.8 and all(possible) and variable.ranges and all(variable.ranges):
        guide.type(value := random_value(variable, random))
        case = case.observe_value(name, value)
        if unsettled := unsettled_value(case.setup.network, case.findings_by_name):
            by = case.setup.network[unsettled[1].variable]
            assert guide.headline == by.label
            guide.type(value := random_value(by, random))
            case = case.observe_value(by.name, value)
        return case
    state = random.choice([state for state, occurs in zip(variable.states, possible, strict=True) if occurs])
    guide.choose(variable.label_of(state))
    return case.observe(name, state)


def follow(guide, case, random):
    while True:
        said, current = advised(case)
        assert guide.headline == said.headline
        assert_chances(guide.chances, current)
        assert all(text in guide.text for text in (*said.alerts, said.what_to_do, said.departure))
        guide.assert_fits()
        if not said.tests:
            return case
        if said.is_round:
            guide.press("They are ordered")
            case = case.with_pending(said.tests)
            continue
        name = random.choice(said.tests)
        if said.tests[1:]:
            guide.choose(case.setup.network[name].label)
        case = answer(guide, case, name, random)


@pytest.mark.parametrize("make", [*CLINICAL, torch, boiler, ward, small_triage])
def test_random_paths_show_what_advise_gives_and_are_saved_as_that_case(opened, make):
    case = workup.open_case(f"example:{make}") if isinstance(make, str) else make()
    phone = opened(case)
    keyboard = Guide(phone.page, False, phone.folder)
    for seed in range(6):
        guide = keyboard if seed else phone
        if seed == 3:
            guide.page.set_viewport_size(DESKTOP["viewport"])
        ended = follow(guide, replace(case, criterion="plan"), Random(seed))
        headline, saved = guide.headline, guide.saved()
        assert (saved.findings, saved.unavailable, saved.pending) == (
            ended.findings,
            ended.unavailable,
            ended.pending,
        )
        assert workup.assess(saved).to_dict()["posterior"] == workup.assess(ended).to_dict()["posterior"]
        assert headline in saved.notes
        assert about.version(saved.model) == about.version(case.model)
        guide.press("Start a new case")
        guide.press("Start")


def test_the_first_screen_names_the_model_and_its_limits(opened):
    guide, setup = opened("sore-throat", start=False), example("sore-throat").setup
    text = guide.page.locator("body").inner_text()
    assert all(one in text for one in (setup.title, setup.population, setup.not_for, *setup.caveats))
    assert f"Version {about.version(setup)}" in text
    assert "This is a preview" not in text
    guide.assert_fits()


def test_without_scripts_the_page_says_to_open_it_in_a_browser(browser, tmp_path):
    (path := tmp_path / "guide.html").write_bytes(phone_guide(torch()).content)
    page = browser.new_context(java_script_enabled=False).new_page()
    page.goto(path.as_uri())
    assert page.get_by_text("Open the file in a web browser").is_visible()
    assert not page.locator("#start").is_visible()


def test_a_case_is_worked_up_with_the_tab_key_alone(opened):
    guide = opened("pulmonary-embolism", DESKTOP, start=False)
    keys = guide.page.keyboard

    def press(*names):
        for name in names:
            keys.press(name)

    press("Tab", "Enter", "Tab", "Space", *["Tab"] * 7, "Enter", "Tab")
    keys.type("1450\n")
    assert guide.headline == "CT pulmonary angiography"
    press("Tab", "Enter")
    assert guide.headline == "Treat"


@pytest.mark.parametrize(
    ("value", "unit", "age", "headline"),
    [
        (499, None, None, "Rule out"),
        (620, None, 63, "Rule out"),
        (620, None, 62, "CT pulmonary angiography"),
        (500, None, 40, "CT pulmonary angiography"),
        (620, None, "Don't know", "CT pulmonary angiography"),
        (1100, None, None, "CT pulmonary angiography"),
        ("0,62", "mg/L FEU", 70, "Rule out"),
        (310, "ng/mL DDU", 61, "CT pulmonary angiography"),
    ],
)
def test_a_value_is_converted_and_placed_by_the_cut_off_for_the_age(opened, value, unit, age, headline):
    guide = opened(example("pulmonary-embolism", wells="intermediate"), DESKTOP)
    guide.type(value, unit)
    if age:
        assert guide.headline == "Age"
        guide.press(age) if isinstance(age, str) else guide.type(age)
    assert guide.headline == headline
    saved = guide.saved()
    assert saved.findings_by_name["d_dimer"].state_index == (headline == "Rule out")
    assert_chances(guide.chances, advised(saved)[1])


def test_a_doubtful_value_is_entered_only_if_it_is_meant(opened):
    guide = opened(example("pulmonary-embolism", wells="intermediate"), DESKTOP)
    for typed, said in [
        ("1,450", "could mean 1450 or 1.450"),
        ("<500", "Type the number alone"),
        ("", "Type the number alone"),
        ("0.9", "0.9 ng/mL FEU is not plausible for D-dimer"),
        ("60", "60 ng/mL FEU is unusual for D-dimer"),
    ]:
        guide.type(typed)
        guide.press("Enter")
        assert (guide.headline, said in guide.text) == ("D-dimer", True)
    assert not guide.button("Enter: Negative").count()
    guide.press("It is meant")
    assert guide.headline == "Rule out"


def test_an_item_that_another_score_has_ticked_starts_ticked(opened):
    guide = opened("pulmonary-embolism")
    guide.tick("Haemoptysis")
    guide.press("Total 1: Low")
    assert guide.page.get_by_role("checkbox", name="Coughing up blood").is_checked()
    assert guide.button("Total 1: Positive").is_visible()


def test_back_and_the_browsers_own_back_take_one_answer_back(opened):
    guide, seen = opened(torch()), []
    for _ in range(3):
        seen.append((guide.headline, guide.chances))
        guide.use(guide.page.locator("button.result:enabled").last)
    guide.press("Back")
    assert (guide.headline, guide.chances) == seen[2]
    guide.page.go_back()
    guide.page.locator("#step h1", has_text=seen[1][0]).wait_for()
    assert (guide.headline, guide.chances) == seen[1]
    assert len(guide.saved().findings) == 1


def test_saved_answers_are_listed_with_their_fix_and_read_as_a_table(opened):
    guide = opened(torch(), DESKTOP | {"timezone_id": "America/St_Johns"})
    while not guide.button("Fixed").count():
        guide.press("Don't know")
    guide.choose("Fixed")
    saved = guide.saved()
    (time,) = saved.found_at.values()
    assert abs(datetime.now(UTC) - time) < timedelta(minutes=10)
    assert time.utcoffset() == datetime.now(ZoneInfo("America/St_Johns")).utcoffset()
    (listed,) = workup.cases(guide.folder).cases
    assert (listed.outcome, listed.model_version) == (OutcomeSummary.of(saved), about.version(saved.model))
    assert listed.outcome.text == "Fixed by: Replace the battery"
    assert workup.batch(torch(), guide.folder).to_frame()["Instruction"][0].startswith("Fixed by")


def test_back_keeps_the_ticks_the_value_and_the_name(opened):
    guide = opened("pulmonary-embolism", DESKTOP)
    guide.tick("Signs of DVT")
    guide.press("Total 3")
    guide.use(guide.page.locator("#answers summary"))
    guide.page.get_by_label("Name or job number").fill("Bed 4")
    guide.type("0,9", "mg/L FEU")
    guide.type(40)
    assert guide.saved().name == "Bed 4"
    guide.press("Back")
    assert guide.page.get_by_label("Age: value").input_value() == "40"
    guide.press("Back")
    assert guide.page.get_by_label("D-dimer: value").input_value() == "0,9"
    assert guide.page.get_by_label("Unit").input_value() == "mg/L FEU"
    guide.press("Back")
    assert guide.button("Total 3: Intermediate").is_visible()


def test_unsaved_answers_are_not_forgotten_unasked_and_two_saves_are_one_case(opened):
    guide, asked = opened(torch(), DESKTOP), []
    guide.page.on("dialog", lambda dialog: asked.append(dialog.type) or dialog.dismiss())
    guide.use(guide.page.locator("button.result").last)
    first = guide.saved()
    (path,) = guide.folder.glob("answers*")
    path.rename(path.with_stem(f"{path.stem} (1)"))
    guide.page.get_by_label("Name or job number").fill("Job 7")
    assert "Your browser saves them as answers-" in guide.text
    guide.use(guide.page.locator("button.result").last)
    guide.use(guide.page.locator("#answers:not([open]) summary"))
    guide.press("Start a new case")
    with guide.page.expect_event("dialog"):
        guide.page.evaluate("setTimeout(() => location.reload())")
    assert asked == ["confirm", "beforeunload"]
    assert guide.saved().file_key == first.file_key
    assert len(folder_table(guide.folder).rows) == 1
    assert sum(map(bool, folder_table(guide.folder).rows[0].cells[1:3])) == 2
    guide.press("Start a new case")
    assert (guide.button("Start").is_visible(), len(asked)) == (True, 2)


@pytest.mark.parametrize(("value", "age"), [(700, None), (750, 78), (750, 72), (810, None)])
def test_a_guide_for_a_range_of_ages_asks_for_the_exact_age_where_it_matters(opened, value, age):
    guide = opened(example("pulmonary-embolism", wells="intermediate", age=78), DESKTOP)
    guide.type(value)
    if age:
        guide.type(age)
    said, current = advised(example("pulmonary-embolism", wells="intermediate", age=age or 71, d_dimer=value))
    assert guide.headline == said.headline == advised(guide.saved())[0].headline
    assert_chances(guide.chances, current)


def test_a_double_tap_gives_one_answer(opened):
    guide = opened(torch())
    guide.page.locator("#step:not(.arriving)").wait_for()
    guide.page.clock.install()
    guide.page.clock.pause_at(4_000_000_000)
    box = guide.page.locator("button.result").last.bounding_box()
    guide.page.touchscreen.tap(box["x"] + 20, box["y"] + 20)
    headline, box = guide.headline, guide.page.locator("button.result").last.bounding_box()
    guide.page.touchscreen.tap(box["x"] + 20, box["y"] + 20)
    assert (guide.headline, "Your answers (1)" in guide.text) == (headline, True)


def test_where_the_guide_is_cut_it_gives_no_decision_and_workup_goes_on(opened):
    chances = {f"F{i}": [0.9, 0.1] if i % 2 else [0.15, 0.9] for i in range(11)}
    case = from_matrix(["Flu", "Cold"], chances, [1, 1], stop={"rule": "posterior", "posterior": 0.97})
    guide = opened(case, DESKTOP, most_bytes=45_000)
    while guide.button("Don't know").count():
        guide.press("Don't know")
    assert guide.headline == "This guide cannot go on"
    assert not any(word in guide.text for word in ("%", "Flu", "Cold"))
    assert advised(guide.saved())[0].kind == "test"


def test_users_text_stays_text(opened):
    odd = "</script><img src=x onerror=alert(1)> <b>&amp; <!-- \u2028 {{ 1 }} " + "W" * 60
    tests = {"dysp": {"label": odd, "question": f"{odd}?", "states": {"yes": odd}}}
    decision = {"rule": "most-probable", "target": "bronc"}
    case = workup.new_case("pgmpy:asia", decision=decision, tests=tests)
    texts = dict.fromkeys(("title", "population", "version", "not_for"), odd) | {"caveats": (odd,)}
    guide = opened(case.with_setup(replace(case.setup, **texts)), start=False)
    guide.assert_fits()
    guide.press("Start")
    assert guide.headline == odd
    guide.assert_fits()
    guide.choose(odd)
    guide.page.get_by_label("Name or job number").fill("<b>Bed 4")
    assert guide.page.locator("img").count() == 0
    guide.assert_fits()
    saved = guide.saved()
    assert (saved.setup.title, saved.name) == (odd, "<b>Bed 4")
