import json
import struct
import subprocess
import sys
import tarfile
from pathlib import Path
from zipfile import ZipFile

import pytest
from jsonschema import Draft4Validator

from adapters.teams.package import MANIFEST_VERSION, app_version, manifest
from pipeline.errors import UserError
from tests.fakes.entra import APP_ID

SCHEMA = f"package/build/json-schemas/teams/v{MANIFEST_VERSION}/MicrosoftTeams.schema.json"


@pytest.fixture
def package(monkeypatch):
    monkeypatch.setenv("MICROSOFT_APP_ID", APP_ID)
    command = [Path(sys.executable).with_name("draftgate"), "teams-package"]
    written = subprocess.run(command, check=True, capture_output=True, text=True).stdout.strip()
    with ZipFile(written) as archive:
        yield archive


def test_the_package_holds_the_manifest_and_icons_and_asks_for_no_permission(package):
    written = json.loads(package.read("manifest.json"))
    assert written["bots"][0]["botId"] == written["composeExtensions"][0]["botId"] == APP_ID
    assert not {"authorization", "permissions", "webApplicationInfo"} & set(written)
    sizes = [struct.unpack(">II", package.read(icon)[16:24]) for icon in written["icons"].values()]
    assert sizes == [(192, 192), (32, 32)]


@pytest.mark.packaging
def test_the_manifest_is_valid_against_microsofts_schema(package):
    subprocess.run(["npm", "pack", "--silent", "@microsoft/app-manifest@1.1.2"], check=True)
    with tarfile.open("microsoft-app-manifest-1.1.2.tgz") as archive:
        validator = Draft4Validator(json.load(archive.extractfile(SCHEMA)))
    written = json.loads(package.read("manifest.json"))
    validator.validate(written)
    assert not validator.is_valid(written | {"id": "not a guid"})


@pytest.mark.parametrize(
    ("given", "named"),
    [
        (("", "Acme", "https://example.com"), "MICROSOFT_APP_ID"),
        ((APP_ID, "A" * 33, "https://example.com"), "--organisation"),
        ((APP_ID, "Acme", "example.com"), "--website"),
    ],
)
def test_bad_input_names_its_option(given, named):
    with pytest.raises(UserError, match=named):
        manifest(*given)


def test_the_apps_version_never_starts_with_zero_and_keeps_rising():
    releases = ["0.1.0", "0.2.0rc1", "1.0", "1.0.1"]
    assert list(map(app_version, releases)) == ["1.1.0", "1.2.0", "2.0.0", "2.0.1"]
    assert not manifest(APP_ID, "Acme", "https://example.com")["version"].startswith("0")
