"""One walk through both pages, for the browsers that only WebDriver can drive."""

from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.wait import WebDriverWait

from probe_stats.study.rating.export import export_ratings
from probe_stats.study.rating.import_ratings import import_ratings
from probe_stats.study.review.export import export_review
from probe_stats.study.review.import_decisions import import_review
from support.site import App
from support.studies import HOSTILE, add_variant, approve_all, edit_file, study_with_variants


class Walk:
    def __init__(self, driver, results):
        """`results` gives the path of the file that the page has just been told to save."""
        self.driver, self.results = driver, results
        driver.set_window_size(1366, 768)

    def find(self, name):
        return self.driver.find_element("id", name)

    def until(self, holds):
        return WebDriverWait(self.driver, 30, 0.05).until(lambda _: holds())

    def start(self, url):
        self.driver.get(url)
        self.driver.execute_script("guide.addEventListener('close', () => (window.begun = 1))")
        self.type(Keys.ENTER)
        self.until(lambda: self.driver.execute_script("return window.begun"))

    def type(self, keys):
        ActionChains(self.driver).send_keys(keys).perform()

    def control(self, key):
        ActionChains(self.driver).key_down(Keys.CONTROL).send_keys(key).key_up(
            Keys.CONTROL
        ).perform()

    def saved(self):
        self.control("s")
        return self.results(self)

    def review(self, root):
        study = study_with_variants(root, 3, title=HOSTILE)
        study = edit_file(study, "study.toml", "[conditions]", '[conditions]\nt.kind = "template"')
        for name, essay in study.sample().items():
            add_variant(study, name, "t", f"翻开历史的画卷，多少人留下了思考。\n{essay.text}")
        name, essay = next(iter(study.sample().items()))
        add_variant(study, name, "expand", essay.text + "\n甲乙" * 30)
        self.start(export_review(study).path.as_uri())
        assert self.driver.find_element("class name", "title").text == HOSTILE
        self.type("a")
        assert self.find("progress").text == "已完成 0 / 9"
        self.until(lambda: self.type("a") or self.find("progress").text == "已完成 1 / 9")
        self.type(f"1mare{Keys.ENTER}a{Keys.ESCAPE}rex")
        self.control(Keys.ENTER)
        self.driver.refresh()
        self.type("aaaau")
        assert self.find("progress").text == "已完成 6 / 9"
        self.type("a")
        recorded = import_review(study, self.saved()).recorded
        assert [(r.decision, r.note) for r in recorded] == [
            ("approve", ""),
            ("reject", "are\na"),
            ("edit", ""),
            *[("approve", "")] * 6,
        ]
        with App(study.root, "zh") as app:
            self.start(app.url("review/page"))
            self.type("u")
            self.until(lambda: len(study.decisions()) == 8)

    def rating(self, root):
        study = approve_all(study_with_variants(root, 3))
        first, *_ = export_ratings(study).forms
        self.start(first.path.as_uri())
        self.type(f"45{Keys.ENTER}61{Keys.ENTER}{Keys.BACKSPACE * 2}s42.5{Keys.ENTER}4")
        self.driver.refresh()
        recorded = import_ratings(study, path := self.saved()).recorded
        assert [(r.score, r.seen_before) for r in recorded] == [(45, False), (42.5, True)]
        self.driver.execute_script("localStorage.clear()")
        self.start(first.path.as_uri())
        self.driver.execute_script("document.getElementById('file').hidden = false")
        self.find("file").send_keys(str(path))
        self.until(lambda: self.find("progress").text == "已完成 2 / 3")
        assert [rating.score for rating in study.ratings()] == [45, 42.5]
