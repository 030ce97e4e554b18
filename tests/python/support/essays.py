"""A model-written essay in each language, and a study that holds copies of it."""

from probe_stats.collect.records import Essay, text_hash
from probe_stats.study.folder.records import Freeze, Review
from probe_stats.study.setup.init import init

ZH = (
    "在竞争激烈的时代，许多人急于求成，却忽略了积累的意义。我认为，只有坚持不懈地努力，才能获得真正的成就。\n"
    "司马迁遭受挫折之后没有放弃，而是用十八年写成《史记》。他说：“坚持就是选择的意义。”"
    "他的经历告诉我们，困境可以锻炼意志，也可以激励一个人继续前行。\n"
    "反观现在，有些同学遇到一点困难就抱怨环境，甚至怀疑自己的价值。他们羡慕别人的辉煌，"
    "却看不见背后的艰辛。去年我参加了3次比赛，前两次都输了，最后一次终于赢得了掌声。\n"
    "因此，让我们珍惜每一个平凡的日子，脚踏实地，用汗水浇灌理想，等待属于青春的花朵慢慢绽放。"
)
EN = (
    "Dear @CAPS1, I believe that computers really help people learn about different places. "
    "My friend Maria uses the library computer for 2 hours because her family has none. "
    'She said, "I believe it changed my life." Some parents think that children forget to '
    "exercise, and that is an important problem. However, teachers can show students how to "
    "spend their time wisely, and most families already have sensible rules at home. In the end, "
    "technology gives every young person a chance to discover the wider world, so please print "
    "my opinion in your newspaper tomorrow."
)


def study_with(root, conditions, *, essays=1, language="zh", server=None, top="", frozen=False):
    """`conditions` are lines of TOML. The essays are E1, E2, …; `server` is the rewriter."""
    rewriter = f"[rewriter]\n{server.settings()}" if server else ""
    study = init(
        root,
        settings=f'format = 2\nlanguage = "{language}"\nscale = {{ min = 0, max = 60 }}\n{top}\n'
        f"[conditions]\n{conditions}\n{rewriter}",
    )
    text, title = (ZH, "谈积累") if language == "zh" else (EN, "")
    names = [f"E{number}" for number in range(1, essays + 1)]
    study.essay_log.append(*(Essay(essay=name, title=title, text=text) for name in names))
    if frozen:
        freeze = Freeze(essays=names, human_sd=6, human_sd_source="study.toml", seed=1)
        study.write_document("freeze.json", freeze)
    return study


def decide(study, variant, decision, **more):
    where = {"essay": variant.essay, "condition": variant.condition}
    review = Review(**where, text_hash=text_hash(variant.text), decision=decision, **more)
    study.review_log.append(review)
