import re

from probe_stats.core.resources import DATA
from probe_stats.study.folder.study_folder import StudyFolder
from support.loopback import Loopback
from support.messages import said
from support.site import App


def test_the_home_page_leads_first_to_a_card(tmp_path):
    with Loopback(lambda request: '{"score": 40}') as server, App(tmp_path / "study") as app:
        assert re.findall(r'name="do" value="(\w+)"', app.get("/").html)[0] == "probe"
        setup = app.post("/", "probe", essays="zh")
        pages = re.findall(r'/s/~/(\w+)"', setup.html.partition("<ol>")[2].partition("</ol>")[0])
        assert pages == ["setup", "essays", "card", "bundle"]
        assert said("probe-do-judge", setup.text)
        app.get("gate")  # a page of the other kind of study

        batch = app.post("essays", "upload_essays", files=[DATA / "sample" / "essays.csv"])
        app.post("essays", "import_essays", batch=batch.value("batch"))
        assert said("probe-word-count", app.post("card", "prepare_card", n=3).text)
        model = {"preset": "other", "base_url": server.url, "model": "m", "input": 2, "output": 8}
        app.post("setup", "save_model", **model)
        quote = app.post("card", "prepare_card", n=3, prompt="从严评分。")
        assert said("probe-plan", quote.text, judge="m", n=3) and not server.requests

        app.post("card", "card", agreed=quote.value("agreed"))
        ended = app.ended("card")
        assert said("probe-open-card", ended.text) and "从严评分。" in ended.text
        assert app.get("file/results/card.html?open=1").body
        assert len(server.requests) == 2 * 2 * 3 * 9
        assert [*StudyFolder(app.folder).config.judges] == ["m", "m+own"]
