@echo off
rem run.cmd            sets up, then opens the app
rem run.cmd ARGS       probe-stats ARGS
rem run.cmd add NAME   adds a conda-forge package that only one option needs, such as r-ordinal
rem run.cmd test ARGS  adds the test tools, then pytest ARGS
rem run.cmd exec CMD   any command inside the environment
rem The environment is built on first use and whenever a manifest changes. PROBE_STATS_ENV moves it.
rem cmd reads this file in the console's code page, so all but the messages at its end is ASCII.
setlocal EnableExtensions DisableDelayedExpansion
set "ps_root=%~dp0"
set "ps_script=%~f0"
rem Not a newer micromamba: 2.9 unpacks so deep that the C++ headers pass Windows' 260 characters.
set "ps_sha256=90085767d811e08a0fe240f7cb7a713915e1e5f24e3b0acfad9b37daa64c98fe"
set "ps_url=https://github.com/mamba-org/micromamba-releases/releases/download/2.3.3-0/micromamba-win-64.exe"
if defined PROBE_STATS_MICROMAMBA_URL set "ps_url=%PROBE_STATS_MICROMAMBA_URL%"
set "NoDefaultCurrentDirectoryInExePath=1"
rem These would point to another PowerShell, Python or R.
for %%V in (PSModulePath PYTHONHOME R_HOME R_LIBS) do set "%%V="
set "PYTHONNOUSERSITE=1"
set "PYTHONPATH=%ps_root%python"

set "ps_fault=unpack"
if not exist "%ps_root%pyproject.toml" goto failed

rem R and micromamba fail on a path with spaces or Chinese, as a user's own folders may have.
set "ps_home=%PROBE_STATS_ENV%"
if not defined ps_home call :own_folder
for %%F in ("%ps_home%") do set "ps_home=%%~fF"
set "ps_env=%ps_home%\probe-stats-env"
set "TMPDIR=%ps_home%\tmp"
set "R_USER=%ps_home%"
set "R_LIBS_USER=%ps_env%\lib\R\library"
set "PATH=%ps_env%;%ps_env%\Library\bin;%ps_env%\Scripts;%ps_home%;%PATH%"
set "CONDA_PKGS_DIRS=%ps_home%\pkgs"
rem probe-stats names this command when it lacks a package.
set "PROBE_STATS_INSTALLER=.\run.cmd add"
set "ps_fault=folder"
if not exist "%TMPDIR%" mkdir "%TMPDIR%"
if not exist "%TMPDIR%" goto failed

call :installed environment.yml
if "%errorlevel%"=="0" call :installed pyproject.toml
if "%errorlevel%"=="0" goto ready
rem While another window holds this file, the call is not made.
set "ps_fault=busy"
call :build 9>"%ps_home%\setup.lock"
if defined ps_fault goto failed

:ready
if "%~1"=="" goto app
if "%~1"=="exec" goto exec
if "%~1"=="test" goto test
if "%~1"=="add" goto add
"%ps_env%\python.exe" -P -m probe_stats %*
exit /b %errorlevel%

:exec
"%ps_env%\python.exe" -P -c "import subprocess, sys; sys.exit(subprocess.call(sys.argv[2:]))" %*
exit /b %errorlevel%

:add
call :packages %2 %3 %4 %5 %6 %7 %8 %9
if "%errorlevel%"=="0" exit /b 0
set "ps_fault=install"
goto failed

:packages
call :micromamba install --freeze-installed --override-channels --channel conda-forge %*
exit /b %errorlevel%

:micromamba
rem With the index of an earlier try, it would pass over a mirror that the user has set since.
if exist "%ps_home%\pkgs\cache" rmdir /s /q "%ps_home%\pkgs\cache"
set "TMP=%TMPDIR%"
set "TEMP=%TMPDIR%"
pushd "%TMPDIR%"
"%ps_home%\micromamba.exe" %* --yes --root-prefix "%ps_home%" --prefix "%ps_env%" >&2
set "ps_status=%errorlevel%"
popd
exit /b %ps_status%

:test
if not exist "%R_LIBS_USER%\ordinal" call :packages r-ordinal
if not exist "%R_LIBS_USER%\pbkrtest" call :packages r-pbkrtest
pushd "%ps_root%"
"%ps_env%\python.exe" -m pip install --quiet --editable ".[app,dev]"
if "%errorlevel%"=="0" "%ps_env%\python.exe" -c "import pytest, sys; sys.exit(pytest.main(sys.argv[2:]))" %*
exit /b %errorlevel%

:app
"%ps_env%\python.exe" -P -m probe_stats app
if "%errorlevel%"=="0" exit /b 0
if "%errorlevel%"=="130" exit /b 130
set "ps_fault=app"

:failed
call :say %ps_fault%
if "%~1"=="" pause
exit /b 2

:own_folder
set "ps_note=%LOCALAPPDATA%\probe-stats-folder.txt"
set "ps_name=probe-stats-%RANDOM%%RANDOM%"
if exist "%ps_note%" set /p ps_name=<"%ps_note%"
if not exist "%ps_note%" >"%ps_note%" echo %ps_name%
set "ps_home=%ProgramData%\%ps_name%"
if exist "%ps_home%" exit /b
mkdir "%ps_home%"
rem For this user, the system and the administrators only.
icacls "%ps_home%" /inheritance:r /grant:r "%USERDOMAIN%\%USERNAME%:(OI)(CI)F" "*S-1-5-18:(OI)(CI)F" "*S-1-5-32-544:(OI)(CI)F" >nul
exit /b

:installed
if not exist "%ps_env%\%1" exit /b 1
"%ps_env%\python.exe" -I -c "import filecmp, sys; sys.exit(not filecmp.cmp(*sys.argv[1:], shallow=False))" "%ps_root%%1" "%ps_env%\%1"
exit /b %errorlevel%

:build
call :say start
set "TMP=%TMPDIR%"
set "TEMP=%TMPDIR%"
call :installed environment.yml
if "%errorlevel%"=="0" goto libraries

if exist "%ps_home%\micromamba.exe" goto programs
set "ps_fault=download"
set "ps_new=%TMPDIR%\micromamba.download"
if exist "%ps_new%" del "%ps_new%"
if exist "%ps_root%micromamba-win-64.exe" copy /b "%ps_root%micromamba-win-64.exe" "%ps_new%" >nul
if not exist "%ps_new%" powershell -NoProfile -Command "$ProgressPreference = 'SilentlyContinue'; [Net.ServicePointManager]::SecurityProtocol = 'Tls12'; try { Invoke-WebRequest -UseBasicParsing -TimeoutSec 60 -Uri $env:ps_url -OutFile $env:ps_new } catch { Write-Host $_.Exception.Message }" >&2
if not exist "%ps_new%" exit /b
set "ps_fault=checksum"
powershell -NoProfile -Command "if ((Get-FileHash -Algorithm SHA256 -LiteralPath $env:ps_new).Hash -eq $env:ps_sha256) { exit 42 }"
if not "%errorlevel%"=="42" exit /b
move /y "%ps_new%" "%ps_home%\micromamba.exe" >nul

:programs
set "ps_fault=runtime"
"%ps_home%\micromamba.exe" --version >nul
if not "%errorlevel%"=="0" exit /b
set "ps_fault=install"
if exist "%ps_env%" rmdir /s /q "%ps_env%"
copy /b /y "%ps_root%environment.yml" "%TMPDIR%\environment.yml" >nul
call :micromamba create --file environment.yml
if not "%errorlevel%"=="0" exit /b
copy /b /y "%TMPDIR%\environment.yml" "%ps_env%\environment.yml" >nul

:libraries
set "ps_fault=install"
pushd "%ps_root%"
"%ps_env%\python.exe" -m pip install --prefer-binary --editable ".[app]" >&2
set "ps_status=%errorlevel%"
popd
if not "%ps_status%"=="0" exit /b
copy /b /y "%ps_root%pyproject.toml" "%ps_env%\pyproject.toml" >nul
set "ps_fault="
exit /b

:say
rem PowerShell shows Chinese whatever the code page is.
powershell -NoProfile -Command "Write-Host; foreach ($line in Get-Content -Encoding UTF8 -LiteralPath $env:ps_script) { if ($line.StartsWith('::%1 ')) { Write-Host ([Environment]::ExpandEnvironmentVariables($line.Substring('::%1 '.Length))) } }" >&2
exit /b

::start 正在安装到 %ps_home%。只有第一次和更新之后需要安装，可能要几十分钟，请不要关闭这个窗口。
::start Setting up %ps_home%. This happens once, and after an update. It can be slow: keep this window open.
::unpack 请先解压：右键单击压缩包，选“全部解压缩”，再双击解压出来的文件夹里的 run.cmd。
::unpack Unpack the zip file first (right-click, Extract All). Then double-click run.cmd in the new folder.
::folder 无法创建文件夹 %ps_home%。请把环境变量 PROBE_STATS_ENV 设为一个不含中文和空格的文件夹，如 D:\probe-stats。
::folder %ps_home% cannot be created. Set the variable PROBE_STATS_ENV to a folder with no spaces or Chinese in its path.
::busy 另一个窗口正在安装。请关闭这个窗口，等那个窗口装完。
::busy Another window is setting up. Close this one, and wait for the other.
::download 无法下载安装工具 micromamba。请检查网络后再试；也可以用浏览器或别的电脑下载下面的文件，放到 run.cmd 旁边。
::download micromamba cannot be downloaded. Check the network and try again, or download this file and put it beside run.cmd:
::download %ps_url%
::checksum 安装工具 micromamba 的校验值不对，所以没有运行它。请再试一次；如果 run.cmd 旁边有 micromamba-win-64.exe，请重新下载它。
::checksum micromamba has the wrong checksum, so it was not run. Try again. If micromamba-win-64.exe is beside run.cmd, download it again:
::checksum %ps_url%
::runtime 安装工具 micromamba 无法启动。它需要 64 位的 Windows 10 或 11，以及微软的 Visual C++ 运行库（安装运行库需要管理员）：
::runtime micromamba cannot start. It needs 64-bit Windows 10 or 11, and Microsoft's Visual C++ runtime (an administrator installs that):
::runtime https://aka.ms/vs/17/release/vc_redist.x64.exe
::install 安装没有完成，原因见上。请检查网络和磁盘空间，再运行一次 run.cmd，已下载的部分会保留。网络太慢时可以改用镜像，见 docs\install.md。
::install Setup did not finish; the cause is above. Check the network and the free disk space, and run this again. For mirrors, see docs\install.md.
::app 程序因为上面的错误而停止。研究的记录都还在。请再双击一次 run.cmd；如果还是不行，请把这个窗口截图后求助。
::app The app stopped with the error above. Your study's records are safe. Try again, or send a picture of this window to someone who can help.
