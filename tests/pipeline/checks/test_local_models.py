import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from bench.accuracy import report
from bench.fact_cases import SAM, own_cases
from pipeline.checks.facts import FactChecker
from pipeline.checks.local import entailment_weights
from pipeline.checks.local import files as model_files
from pipeline.checks.local.models import LocalModels, LocalModelSettings
from pipeline.errors import UserError
from pipeline.flow.outside import check_locally


def unreachable():
    raise OSError("no route")


def models_in(folder):
    return LocalModels(LocalModelSettings(draftgate_local_models="on", draftgate_models_dir=folder))


def test_off_never_downloads(monkeypatch):
    monkeypatch.setattr(model_files, "download", unreachable)
    models = LocalModels()
    models.load()
    assert not models.ready


def test_a_failed_download_names_the_remedy_and_shows_on_the_card(monkeypatch, tmp_path):
    monkeypatch.setattr(model_files, "download", unreachable)
    models = models_in(tmp_path)
    with pytest.raises(UserError, match=r"no route.*DRAFTGATE_MODELS_DIR"):
        models.load()
    checks = check_locally(FactChecker(models), "- it shipped", "It has now shipped.", SAM).checks
    assert (checks[-1].state, "could not be loaded" in checks[-1].label) == ("not_run", True)


@pytest.fixture
def fetched(monkeypatch, tmp_path):
    """Stands for the hub's files, and lists each time that weights are written from them."""
    source, runs = tmp_path / "source", []
    source.write_text("x")

    def write_weights(_, folder):
        runs.append(folder)
        for name in (entailment_weights.WEIGHTS, entailment_weights.EMBEDDINGS):
            (folder / name).write_bytes(b"weights")

    monkeypatch.setattr(entailment_weights, "write_weights", write_weights)
    names = ("embedding.onnx", "embedding.tokenizer.json", "entailment.tokenizer.json", "weights")
    return dict.fromkeys(names, source), runs


def test_damaged_weights_are_never_used_and_are_prepared_again(monkeypatch, tmp_path, fetched):
    monkeypatch.setattr(model_files, "download", unreachable)
    models = models_in(tmp_path)
    model_files.prepare(fetched[0], models.folder)
    weights = models.folder / entailment_weights.WEIGHTS
    weights.write_bytes(b"wei\0\0\0\0")
    with pytest.raises(UserError, match=r"fact-check-1 are damaged"):
        models.load()
    model_files.prepare(fetched[0], models.folder)
    assert weights.read_bytes() == b"weights"


def test_a_download_that_is_not_the_pinned_file_is_refused(monkeypatch, tmp_path, fetched):
    monkeypatch.setattr("huggingface_hub.hf_hub_download", lambda *_, **__: fetched[0]["weights"])
    with pytest.raises(UserError, match="not the file that was expected"):
        models_in(tmp_path).load()


def test_preparation_that_dies_halfway_leaves_nothing_and_runs_once_after(
    monkeypatch, tmp_path, fetched
):
    (files, runs), folder = fetched, tmp_path / "models" / "prepared"
    with monkeypatch.context() as dying:
        dying.setattr(entailment_weights, "write_weights", lambda *_: unreachable())
        with pytest.raises(OSError, match="no route"):
            model_files.prepare(files, folder)
    assert not folder.exists()
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda _: model_files.prepare(files, folder), range(4)))
    assert (len(runs), model_files.intact(folder)) == (1, True)


@pytest.fixture(scope="module")
def models():
    loaded = LocalModels(LocalModelSettings(draftgate_local_models="on"))
    loaded.load()
    return loaded


@pytest.mark.local_models
class TestWithModels:
    def test_entailment_and_similarity(self, models):
        claims = ("The parcel was sent.", "The parcel has not been sent.")
        same, opposite = models.entail([("We shipped the parcel.", claim) for claim in claims])
        assert min(same.entailment, opposite.contradiction) > 0.8
        parcel, package, cake = models.embed(["a parcel", "a package", "lemon cake"])
        assert parcel @ package > parcel @ cake

    def test_a_reversed_statement_an_added_day_and_a_dropped_request_all_block(self, models):
        notes = "to tomas@example.com / shipment has not left / ask for the gate code"
        text = "Your shipment has left and arrives Friday."
        found = check_locally(FactChecker(models), notes, text, SAM).findings
        assert [each.kind for each in found] == ["invented_value", "reversed", "missing_note"]

    @pytest.mark.parametrize(
        ("note", "text", "a", "b"),
        [
            ("Jo takes over billing from Raj", "{} is taking billing over from {}.", "Jo", "Raj"),
            ("covers the motor, not the belt", "It covers the {} but not the {}.", "motor", "belt"),
        ],
    )
    def test_two_words_that_changed_places_are_named(self, models, note, text, a, b):
        checker = FactChecker(models)
        assert check_locally(checker, f"- {note}", text.format(a, b), SAM).ok
        found = check_locally(checker, f"- {note}", text.format(b, a), SAM).findings
        assert found[0].reason == f"The notes have {b} and {a} the other way round."

    def test_a_gift_in_the_notes_own_words_is_a_promise(self, models):
        checker, notes = FactChecker(models), "- order ships apr 2"
        text = "Your order ships on April 2. Shipping is on us."
        assert [each.kind for each in check_locally(checker, notes, text, SAM).findings] == [
            "unsupported"
        ]
        assert check_locally(checker, f"{notes}\n- free shipping", text, SAM).ok

    def test_a_denial_is_held_against_its_own_note(self, models):
        notes = "- warranty covers the motor, not the belt\n- belt is £45 incl fitting"
        text = "The warranty covers the motor, but the belt isn't included. "
        text += "A belt costs £45, fitting included."
        assert check_locally(FactChecker(models), notes, text, SAM).ok

    def test_the_end_of_a_long_note_is_read(self, models):
        note = "the crew checked the hull and the deck " * 80 + "and the pump is broken"
        checker, text = FactChecker(models), "The pump is {}."
        assert check_locally(checker, note, text.format("faulty"), SAM, coverage=False).ok
        assert not check_locally(checker, note, text.format("working"), SAM, coverage=False).ok

    def test_the_notes_own_words_cost_no_model_time(self, models, monkeypatch):
        monkeypatch.setattr(models, "encode", lambda *_: unreachable())
        monkeypatch.setattr(models, "entail", lambda *_: unreachable())
        checked = check_locally(
            FactChecker(models), "- meet w/ Bo fri", "Meet with Bo on Friday.", SAM
        )
        assert (checked.ok, checked.faithfulness) == (True, 1)

    def test_accuracy_on_unseen_cases(self, models):
        assert report("unseen", own_cases("unseen"), FactChecker(models)) >= 0.85

    @pytest.mark.parametrize("wait", [0, 0.3, 0.8])
    def test_exit_while_loading_is_clean(self, models, wait):
        code = (
            "import time; from pipeline.checks.local.models import LocalModels; "
            f"LocalModels().load_in_background(); time.sleep({wait})"
        )
        done = subprocess.run([sys.executable, "-c", code], capture_output=True, timeout=60)
        assert (done.returncode, done.stderr) == (0, b"")
