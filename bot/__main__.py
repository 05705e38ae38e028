"""`python -m bot`: the `draftgate` command, on a host that installs only requirements.txt."""

from bot.cli.app import main

main()
