"""The student's way through the app, in Chinese and in a real browser, from nothing to a bundle.

The essays are the demo's model-written ones. The judges and the rewriter are loopback stand-ins.
"""

import csv
import json

import docx

from probe_stats.core.resources import DATA
from probe_stats.core.tables import write_xlsx
from support.browser import saved, started, visitor
from support.messages import said
from support.rehearsal import JUDGES

KEY = "sk-journey-0123456789abcdef"
VIEWPORT = {"width": 1180, "height": 720}
_SMALL = """
[gate]
held_out = 20
development = 10
[hypotheses]
robustness_essays = 2
[teachers]
count = 1
essays = 4
conditions = ["typos"]
"""


def word_files(folder):
    """One file an essay, and a workbook of their scores."""
    folder.mkdir()
    with (DATA / "sample" / "essays.csv").open(encoding="utf-8-sig", newline="") as file:
        essays = list(csv.DictReader(file))
    for essay in essays:
        document = docx.Document()
        for paragraph in (essay["title"], *essay["text"].split("\n")):
            document.add_paragraph(paragraph)
        document.save(folder / f"{essay['essay']}.docx")
    scores = [[essay["essay"], float(essay["human_score"])] for essay in essays]
    write_xlsx(folder / "高一（3）班.xlsx", ["编号", "分数"], scores)
    return essays


class Journey:
    """`look(name, page)` is called at each screen that is worth a picture."""

    def __init__(self, browser, app, models, scratch, look=lambda name, page: None):
        self.browser, self.app, self.models, self.scratch = browser, app, models, scratch
        self.context = browser.new_context(viewport=VIEWPORT)
        self.context.set_default_timeout(300_000)
        self.faults, self.texts, self._look = [], [], look
        self.context.on("weberror", lambda event: self.faults.append(event.error))
        self.context.on("console", lambda m: m.type == "error" and self.faults.append(m.text))
        self.context.on(
            "request", lambda r: r.url.startswith(app.address) or self.faults.append(r.url)
        )
        self.page = self.context.new_page()
        self.page.on("dialog", lambda dialog: dialog.accept())

    def go(self):
        try:
            for part in ("set_up", "prepare", "review", "score", "rate", "finish"):
                getattr(self, part)()
        except Exception as error:
            error.add_note(f"{self.faults}\n{self.page.inner_text('body')}")
            raise
        self.context.close()

    def look(self, name):
        self.texts.append(self.page.inner_text("body"))
        self._look(name, self.page)

    def press(self, name, within=None):
        with self.page.expect_navigation():
            (within or self.page).get_by_role("button", name=name).first.click()

    def open(self, name):
        self.page.locator("nav").get_by_role("link", name=name).click()
        self.page.locator("h1", has_text=name).wait_for()

    def follow(self, name):
        """Go where the page says that the next step is."""
        link = self.page.locator("#next a").last
        assert name in link.inner_text(), self.page.inner_text("main")
        link.click()
        self.page.locator("h1", has_text=name).wait_for()

    def expect(self, code, **values):
        """Wait for the step to end, and hold it to its words."""
        self.page.locator("main:not(:has(#job)) > :is(.good, .bad)").first.wait_for()
        self.texts.append(self.page.inner_text("body"))
        assert said(code, shown := self.page.inner_text("main"), "zh", **values), shown

    def choose(self, files, selector=".drop input"):
        with self.page.expect_navigation():
            self.page.locator(selector).first.set_input_files(files)

    def download(self, link):
        with self.page.expect_download() as download:
            link.click()
        download.value.save_as(path := self.scratch / download.value.suggested_filename)
        return path

    def set_up(self):
        page = self.page
        page.goto(self.app.address)
        self.look("home")
        page.get_by_label("研究名称").fill("示例研究（模拟评审）")
        self.press("新建")
        page.locator("[data-add=judge-qwen] summary").click()
        self.look("setup")
        for name in (*JUDGES, "rewriter"):
            form = page.locator(f"[data-add={'judge' if name in JUDGES else name}-other]")
            form.locator("summary").click()
            typed = {"base_url": self.models.servers[name].url, "key": KEY, "model": name}
            for field, value in (typed | {"input": "２", "output": "8"}).items():
                form.locator(f"[name={field}]").fill(value)
            self.press("保存", form)
            self.expect("app-model-saved", name=name)
        self.press("测试连接")
        self.expect("setup-connected")
        self.look("models")
        page.get_by_role("link", name="全部设置").click()
        page.fill("textarea", page.input_value("textarea") + _SMALL)
        self.press("保存")
        self.expect("app-saved")

    def prepare(self):
        page = self.page
        self.follow("导入作文")
        self.look("drop")
        essays = word_files(folder := self.scratch / "作文")
        self.choose(folder, "input[webkitdirectory]")
        page.locator(".essay summary").first.click()
        assert page.locator(".essay").count() == len(essays)
        read = page.locator(".essay").first.locator(".text").all_inner_texts()
        assert read == essays[0]["text"].split("\n")
        assert not (self.app.folder / "essays.jsonl").exists()
        page.get_by_label("允许公开").check()
        self.look("essays")
        self.press("导入")
        self.expect("corpus-imported", added="12")

        self.follow("评分校验")
        self.choose(self.models.asap)
        self.press("正式校验")
        self.look("quote")
        self.press("确认并开始")
        self.expect("call-spent")
        assert page.locator(".bad").count() == 0
        self.look("gate")

        self.follow("预实验")
        page.get_by_label("篇数").fill("4")
        self.press("查看费用")
        self.press("确认并开始")
        self.expect("score-done", failed="0")
        self.look("pilot")

        self.follow("冻结样本")
        self.look("freeze")
        self.press("冻结样本")
        self.expect("freeze-new", n="8")
        self.follow("扰动文本")
        self.press("生成扰动文本")
        self.press("确认并开始")
        self.expect("setup-made", failed=0)
        assert page.text_content("main").count("扩写 30%·提示词 B") == 2  # the result and the state
        self.look("variants")

    def review(self):
        page = self.page
        self.follow("核对")
        self.look("review")
        page.get_by_role("link", name="开始核对").click()
        page.wait_for_load_state()
        started(page)
        approve_everything(page)
        page.click("#back")
        page.get_by_text("没有等待核对的扰动文本").wait_for()

    def score(self):
        self.follow("预注册")
        self.look("register")
        self.press("确认并预注册")
        self.expect("register-made", number="1")
        self.follow("模型评分")
        self.press("查看费用并评分")
        self.press("确认并开始")
        self.page.locator("#job progress[value], .good").first.wait_for()
        self.look("scoring")
        self.expect("score-done", failed="0")

    def rate(self):
        page = self.page
        self.follow("教师盲评")
        self.press("获取评分表")
        self.look("teachers")
        first, second = map(self.download, page.locator(".files a").all())
        self.choose(self.filled(first, "4{}"))
        self.expect("rate-imported", n="4")
        page.get_by_label("粘贴").fill(self.filled(second, "3{}").read_text("utf-8-sig"))
        self.press("导入粘贴的文字")
        self.expect("rate-imported", n="4")

        self.follow("教师抽检")
        page.get_by_label("篇数").fill("3")
        self.press("生成抽检页面")
        with visitor(self.browser) as visit:
            approve_everything(form := started(visit(self.download(page.locator(".files a")))))
            self.choose(saved(form, self.scratch))
        self.expect("review-imported", approve="3")

    def filled(self, form, score):
        with visitor(self.browser) as visit:
            page = started(visit(form))
            for n in range(4):
                page.keyboard.type(score.format(2 * n))
                page.keyboard.press("Enter")
            return saved(page, self.scratch)

    def finish(self):
        page = self.page
        self.open("复现包")
        self.press("生成复现包")
        self.expect("bundle-wrote")
        self.bundle = self.download(page.get_by_role("link", name="下载复现包"))
        self.open("报告")
        self.look("report")
        with self.context.expect_page() as opened:
            page.get_by_role("link", name="打开报告").click()
        self.report = opened.value.inner_text("body")
        self.open("研究总览")
        self.look("overview")
        assert page.locator("#next").count() == 0


def approve_everything(page):
    """A shows the next change until all have been on screen, and then approves."""
    for _ in range(2000):
        if page.evaluate("bar.value === bar.max"):
            return
        page.keyboard.press("a")
        page.wait_for_timeout(30)
    raise AssertionError(json.dumps(page.inner_text("header"), ensure_ascii=False))
