from bot.doctor import examine
from tests.fakes.model import FakeModel
from tests.fakes.office import open_office
from tests.fakes.process import free_port


async def results():
    return {result.service: result for result in await examine()}


async def test_nothing_configured_is_nothing_wrong():
    found = await results()
    assert {name for name, result in found.items() if result.state != "off"} == {
        "Database",
        "Style",
    }
    assert found["Database"].state == "ok"


async def test_each_service_is_tried_beside_a_running_bot(tmp_path):
    with FakeModel() as model:
        async with open_office(f"sqlite:///{tmp_path}/db", tmp_path) as office:
            await office.start(**model.env)
            found = await results()
    assert [found[name].state for name in ("Database", "Model", "Slack", "Mail")] == ["ok"] * 4
    assert office.smtp.mails == []


async def test_each_failure_names_its_setting_and_no_secret(tmp_path, monkeypatch):
    nowhere = f"127.0.0.1:{free_port()}"
    with FakeModel() as model:
        async with open_office("", tmp_path) as office:
            broken = {
                "DATABASE_URL": f"postgres://bot:hunter2@{nowhere}/draftgate",
                "ANTHROPIC_API_KEY": "hunter2",
                "SLACK_BOT_TOKEN": "xoxb-hunter2",
                "MICROSOFT_APP_ID": "1",
                "SMTP_URL": f"smtp://bot:hunter2@{nowhere}",
            }
            for name, value in (office.environment(**model.env) | broken).items():
                monkeypatch.setenv(name, value)
            failures = [result.detail for result in await examine() if result.state == "failed"]
    named = ["DATABASE_URL", "ANTHROPIC_API_KEY", "SLACK_BOT_TOKEN", "MICROSOFT_APP_", "SMTP_URL"]
    assert all(name in detail for name, detail in zip(named, failures, strict=True))
    assert "hunter2" not in "".join(failures)


async def test_a_team_document_that_cannot_be_read_is_named(tmp_path, monkeypatch):
    (folder := tmp_path / "facts").mkdir()
    (folder / "hours.md").write_text("We open at 9.")
    monkeypatch.setenv("DRAFTGATE_FACTS", str(folder))
    assert (await results())["Team facts"].state == "ok"
    (folder / "prices.xlsx").write_bytes(b"PK\3\4 broken")
    found = (await results())["Team facts"]
    assert found.state == "failed" and "prices.xlsx" in found.detail and "1 passage" in found.detail
