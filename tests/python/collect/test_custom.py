"""A perturbation from a prompt file of the user's own."""

import io

import docx
import pytest

from probe_stats.core.errors import Stopped
from probe_stats.core.tables import write_file
from probe_stats.study.folder.study_folder import StudyFolder
from probe_stats.study.register.register import register
from probe_stats.study.variants.measure import measured_variant, pending
from probe_stats.study.variants.perturb import Request, make_variants
from support.essays import ZH, study_with
from support.loopback import Loopback
from support.messages import refused
from support.rewriters import OWN_PROMPT, also_own
from support.studies import edit_file

OWN = 'warm = { kind = "custom", prompt = "prompts/我的.md" }\n'
SHORT = "改写：{essay}\n放在<rewrite></rewrite>里"


def own_study(root, prompt=OWN_PROMPT, conditions=OWN, **settings):
    write_file(root / "prompts" / "我的.md", prompt)
    return study_with(root, conditions, **settings)


def word_document():
    document, data = docx.Document(), io.BytesIO()
    document.add_paragraph(OWN_PROMPT)
    document.save(data)
    return data.getvalue()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gbk", "utf-16"])
@pytest.mark.parametrize("prompt", [OWN_PROMPT, SHORT], ids=["long", "short"])
def test_the_rewriter_gets_the_prompt_as_windows_saves_it(tmp_path, encoding, prompt):
    with Loopback(lambda _: f"<rewrite>{ZH.replace('。', '！')}</rewrite>") as server:
        data = prompt.replace("\n", "\r\n").encode(encoding)
        study = own_study(tmp_path, data, server=server, frozen=True)
        make_variants(study, Request())
    (request,) = server.requests
    filled = prompt.format(title="谈积累", essay=ZH, min_length=237, max_length=261)  # 249 ± 5%
    assert request.prompt == filled.strip()
    assert study.variants()["E1", "warm"].status == "ok"
    assert pending(study, "B") == []


def test_the_prompt_is_text_and_no_program(tmp_path):
    odd = '{{ 7*7 }} {% for x in y %} {essay.__class__} {0} { $n } %s ${HOME} \\1 {"a": 1}\n'
    with Loopback(also_own) as server:
        make_variants(own_study(tmp_path, odd + OWN_PROMPT, server=server), Request())
    assert server.requests[0].prompt.startswith(odd)


@pytest.mark.parametrize(
    ("prompt", "code"),
    [
        (b"", "config-prompt-empty"),
        ("\ufeff \r\n", "config-prompt-empty"),
        (OWN_PROMPT.replace("{essay}", "｛essay｝"), "config-prompt-no-essay"),
        (OWN_PROMPT.replace("{essay}", "{text}"), "config-prompt-unknown"),
        ("改写：{essay}", "config-prompt-no-fence"),
        (word_document(), "config-prompt-word"),
        (b"{\\rtf1 {essay} <rewrite>}", "config-prompt-word"),
    ],
    ids=range(7),
)
def test_a_file_that_cannot_be_a_prompt_is_refused_by_name(tmp_path, prompt, code):
    with refused(code, name='"prompts/我的.md"') as caught:
        own_study(tmp_path, prompt)
    assert "conditions.warm.prompt" in str(caught.value)


@pytest.mark.parametrize(
    ("keys", "code"),
    [
        ('prompt = "prompts/none.md"', "config-prompt-missing"),
        ('prompt = "prompts/scoring"', "config-prompt-missing"),
        ('prompt = "../outside.md"', "config-prompt-outside"),
        ('prompt = "prompts/../../outside.md"', "config-prompt-outside"),
        ('prompt = "OUTSIDE"', "config-prompt-outside"),
        ('prompt = "prompts/link.md"', "config-prompt-outside"),
        ('label = "Warm"', "config-required"),
        ('prompt = "prompts/我的.md", length = 1.2', "config-length-range"),
        ('prompt = "prompts/我的.md", length = [1.2, 0.9]', "config-length-range"),
        ('prompt = "prompts/我的.md", length = [800, 900]', "config-length-range"),
    ],
)
def test_its_keys_are_checked(tmp_path, keys, code):
    write_file(outside := tmp_path / "outside.md", OWN_PROMPT)
    (root := tmp_path / "study").joinpath("prompts").mkdir(parents=True)
    (root / "prompts" / "link.md").symlink_to(outside)
    line = f'warm = {{ kind = "custom", {keys.replace("OUTSIDE", str(outside))} }}'
    with refused(code) as caught:
        own_study(root, conditions=line)
    assert f"conditions.warm.{'length' if 'length' in keys else 'prompt'}" in str(caught.value)


def test_a_text_must_differ_and_keep_to_the_allowed_length(tmp_path):
    wide = "wide = { kind = \"custom\", prompt = 'prompts\\我的.md', length = [1, 1.2] }"
    study = own_study(tmp_path, conditions=OWN + wide)
    texts = (ZH, ZH + "好。", ZH + "好" * 30 + "。", ZH + "好" * 60 + "。")
    passed = {
        name: [
            measured_variant(study, study.essays()["E1"], name, text, "import").status == "ok"
            for text in texts
        ]
        for name in ("warm", "wide")
    }
    assert passed == {"warm": [False, True, False, False], "wide": [False, True, True, False]}


def test_variants_and_the_registration_belong_to_the_prompts_words(tmp_path):
    both = 'both = { kind = "combined", of = ["expand", "warm"] }\n'
    judge = '[judges.a]\nprovider = "simulated"\n'
    with Loopback(also_own) as server:
        study = own_study(tmp_path, conditions=OWN + both + judge, server=server, frozen=True)
        make_variants(study, Request())
    assert [variant.status for variant in study.variant_log] == ["ok", "ok"]
    assert pending(study, "B") == []
    study = edit_file(study, "study.toml", '.md"', '.md", label = "热烈"')
    register(study)
    write_file(tmp_path / "prompts" / "我的.md", OWN_PROMPT.replace("\n", "\r\n").encode("gbk"))
    assert not register(StudyFolder(tmp_path)).is_new
    assert pending(StudyFolder(tmp_path)) == []
    write_file(tmp_path / "prompts" / "我的.md", OWN_PROMPT + "不要改标点。")
    with pytest.raises(Stopped, match=r"prompts/我的\.md"):
        register(StudyFolder(tmp_path))
    assert pending(StudyFolder(tmp_path)) == [("E1", "warm"), ("E1", "both")]
