"""run.cmd under Wine's cmd, with the real micromamba, pip and PowerShell 7. check.sh runs this.

The tests go in order, as one user's first day. The download comes from a server on loopback.
"""

import os
import re
import shlex
import shutil
import subprocess
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.error import URLError
from urllib.request import ProxyHandler, build_opener

import pytest

from support import ROOT

WORK = Path(os.environ["WINDOWS_WORK"])
DRIVE = WORK / "wine" / "drive_c"
USER = DRIVE / "users" / "李 明"
CLONE = USER / "下载 (1)" / "probe-stats"
MICROMAMBA = WORK / "python" / "Library" / "bin" / "micromamba.exe"
asked = []


class Files(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        asked.append(self.path)


@pytest.fixture(scope="module")
def site():
    for old in (USER, *DRIVE.glob("ProgramData/probe-stats-*")):
        shutil.rmtree(old, ignore_errors=True)
    for name in ("R", "data", "prompts", "python"):
        shutil.copytree(ROOT / name, CLONE / name)
    for name in ("run.cmd", "pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, CLONE)
    # In R's place, the C++ headers that come with it: they have very long paths.
    without_r = re.sub(r"  - r-.*\n", "", (ROOT / "environment.yml").read_text())
    (CLONE / "environment.yml").write_text(f"{without_r}  - libstdcxx-devel_win-64\n")
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(Files, directory=MICROMAMBA.parent))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    address = f"http://127.0.0.1:{server.server_port}"
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PROBE_STATS_MICROMAMBA_URL", f"{address}/missing")  # never the real one
        yield address
    server.shutdown()


def start(arguments="", folder=CLONE, **variables):
    """In a console of its own, which `script` gives it."""
    user = r"C:\users\李 明"
    own = dict.fromkeys(("USERPROFILE", "LOCALAPPDATA", "APPDATA", "TMP", "TEMP"), user)
    variables = own | variables
    # Wine sets some of these itself, so a script sets them again, in the console's code page.
    lines = [f'@set "{name}={value}"' for name, value in variables.items()]
    lines += [rf'@set "PATH=Z:{WORK}\python\powershell;%PATH%"', f"@.\\run.cmd {arguments}", ""]
    (folder / "click.cmd").write_bytes("\r\n".join(lines).encode("gbk"))
    wine = ["env", f"LOCPATH={WORK}", "LC_ALL=zh_CN.UTF-8", "/usr/lib/wine/wine64"]
    command = ["script", "-qec", shlex.join([*wine, "cmd", "/c", "click.cmd"]), "/dev/null"]
    return subprocess.Popen(command, cwd=folder, stdin=subprocess.PIPE, stdout=subprocess.PIPE)


def plain(output):
    return re.sub(r"\x1b\[[\d;?]*\w|\x1b\].*?\x07", " ", output.decode(errors="replace"))


def run(arguments="", status=0, **how):
    """What the window shows, without its spaces and line breaks. Any pause is answered."""
    window = start(arguments, **how)
    print(shown := plain(window.communicate(b"" if arguments else b"\r")[0]))
    assert window.returncode == status
    return "".join(shown.split())


def home():
    (found,) = DRIVE.glob("ProgramData/probe-stats-*")
    return found


def test_a_double_click_inside_the_zip_says_to_unpack_it_and_waits(site):
    shutil.copy(CLONE / "run.cmd", USER)
    shown = run(status=2, folder=USER)
    assert re.search("请先解压.*Unpackthezip.*按任意键", shown)


def test_a_failed_download_says_what_to_do(site):
    shown = run("doctor", 2)
    assert re.search("404.*无法下载.*cannotbedownloaded", shown)


def test_another_file_is_not_run(site):
    assert "校验值不对" in run("doctor", 2, PROBE_STATS_MICROMAMBA_URL=f"{site}/zlib.dll")
    assert not (home() / "micromamba.exe").exists()


def test_micromamba_is_fetched_and_asks_the_users_mirror(site):
    (settings := USER / ".condarc").write_text(f"channel_alias: {site}/mirror\n")
    shown = run("doctor", 2, PROBE_STATS_MICROMAMBA_URL=f"{site}/micromamba.exe")
    settings.unlink()
    assert (home() / "micromamba.exe").read_bytes() == MICROMAMBA.read_bytes()
    assert any(path.startswith("/mirror/conda-forge/win-64/") for path in asked)
    assert "安装没有完成" in shown


def test_a_micromamba_beside_the_script_is_used_and_pip_asks_the_users_mirror(site):
    (home() / "micromamba.exe").unlink()
    shutil.copy(MICROMAMBA, CLONE / "micromamba-win-64.exe")
    assert "安装没有完成" in run("doctor", 2, PIP_INDEX_URL=f"{site}/simple")
    assert (home() / "probe-stats-env" / "python.exe").exists()
    assert any(path.startswith("/simple/") for path in asked)
    assert 200 < max(len(f"C:/{path.relative_to(DRIVE)}") for path in home().rglob("*")) < 260


def test_setup_goes_on_where_it_stopped_and_happens_once(site):
    packages = Path("Lib", "site-packages")
    shutil.copy(WORK / "python" / packages / "wine.pth", home() / "probe-stats-env" / packages)
    assert "正在安装" in run('init "我的 研究"')
    assert (CLONE / "我的 研究" / "study.toml").exists()
    shown = run('status --study "我的 研究"')
    assert "下一步" in shown
    assert "正在安装" not in shown
    run('exec python -c "raise SystemExit(7)"', 7)


def test_a_missing_r_package_is_named_with_the_command_that_adds_it(site):
    code = "import probe_stats.core.r.install as r; print(r.install_command(None, ['ordinal']))"
    assert r".\run.cmdaddr-ordinal" in run(f'exec python -c "{code}"')


def test_add_says_when_it_fails_and_else_installs_the_package_and_changes_no_other(site):
    def installed():
        return {path.name for path in home().glob("probe-stats-env/conda-meta/*.json")}

    before = installed()
    asked.clear()
    (settings := USER / ".condarc").write_text(f"channel_alias: {site}/mirror\n")
    shown = run("add tqdm", 2)  # in place of r-ordinal, as this environment has no R
    settings.unlink()
    assert ("安装没有完成" in shown, installed()) == (True, before)
    assert any(path.startswith("/mirror/") for path in asked)  # though it was set after setup
    run("add tqdm")
    assert installed() > before
    assert "正在安装" not in run('exec python -c "import tqdm"')


def test_a_double_click_opens_the_app_and_ctrl_c_ends_it(site):
    window = start(BROWSER="hostname")  # a program that does nothing with the address
    lines = (re.search(r"http://127\S+/", plain(line)) for line in window.stdout)
    address = next(filter(None, lines))[0]
    with build_opener(ProxyHandler({})).open(address) as page:
        assert "研究" in page.read().decode()
    assert "Traceback" not in plain(window.communicate(b"\x03")[0])
    with pytest.raises(URLError):
        build_opener(ProxyHandler({})).open(address)
