"""Any order of messages, clicks on any card ever shown, results and timers keeps the promises."""

import re

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from adapters.cards import Fields, Letter
from adapters.events import Person, Place
from bot.domain.effects import Ephemeral, Show
from bot.domain.state import GONE_OUT, checked_of
from pipeline.steps import Reply
from tests.bot.conversation.world import MIRA, NOTES, OSKAR, World, buttons_of

SECRET, BCC, MENTIONED = "7351", "audit@example.com", "bystander@example.com"
FIRST = (
    f"{NOTES}\nbcc {BCC}\n- don't tell him our floor is {SECRET} EUR\n- questions go to {MENTIONED}"
)
REPLIES = [
    *("change 900 to 950", "add the chairs are blue", "add the room is TBD", "Juniper"),
    *("cc ines@example.com", "yes, send it", "approve", "send tomorrow 9am", "restore draft 1"),
    *("ask Oskar to approve", "send me a test", "retry", "help", "not sure"),
    *("undo", "wait", "thanks", "drafts"),
]
READINGS = [
    *({}, {}, {}, {"answer": "It reads well."}, {"unchanged": "Nothing changed."}),
    {"answer": f"I left out {SECRET}, and {BCC} gets a copy.", "private": True},
    *({"command": name} for name in ("undo", "discard", "test", "approve")),
    {"command": "restore", "argument": "1"},
    {"command": "ask_second", "argument": "Oskar"},
]


class Promises(RuleBasedStateMachine):
    @initialize(shared=st.booleans(), undo=st.sampled_from([0, 10]), model=st.booleans())
    def start(self, shared, undo, model):
        place = Place(thread="slack:here:1", audience="shared" if shared else "private")
        self.world = World(place, undo_seconds=undo, model="a model" * model)
        self.notes = self.world.draft(FIRST)
        self.id = self.world.conversation.id
        self.typed = FIRST
        self.approved = []  # the cards on which the author clicked Approve
        self.versions = ()
        self.outcomes = []
        self.sent = 0

    @property
    def conversation(self):
        return self.world.conversations[self.id]

    @rule(text=st.sampled_from(REPLIES), by=st.sampled_from([MIRA, MIRA, OSKAR]))
    def reply(self, text, by):
        self.typed += f"\n{text}" * (by == MIRA)
        self.world.say(text, by=by, addressed=False)
        if by == MIRA and text == "undo":
            assert self.conversation.phase != "waiting"

    @rule(signature=st.sampled_from(["Mira", "Mira V."]))
    def change_the_signature(self, signature):
        self.world.say(f"set my signature to {signature}", addressed=False)

    @rule(chairs=st.sampled_from(["14", "40"]))
    def edit_the_notes(self, chairs):
        self.typed += f"\n{chairs}"
        text = FIRST.replace("40", chairs)
        self.world.say(text, edited=True, message_id=self.notes.message_id)

    @rule(data=st.data(), by=st.sampled_from([MIRA, MIRA, OSKAR]))
    def click_anything_ever_shown(self, data, by):
        cards = [effect.card for effect in self.world.effects if isinstance(effect, Show)]
        pairs = [(card, b) for card in cards for b in buttons_of(card) if not b.opens]
        if by == MIRA:  # who may put the secret into her own mail
            pairs = [(card, b) for card, b in pairs if b.action.verb != "put_back"]
        self._click(*data.draw(st.sampled_from(pairs[::-1])), by)

    @precondition(lambda self: self.world.cards[self.conversation.card_id].buttons)
    @rule()
    def click_the_first_button(self):
        card = self.world.cards[self.conversation.card_id]
        self._click(card, card.buttons[0], MIRA)

    @precondition(lambda self: self.conversation.phase == "review")
    @rule(text=st.sampled_from(REPLIES), seconds=st.sampled_from([1, 11]))
    def approve_and_reply_at_once(self, text, seconds):
        self.click_the_first_button()
        if self.conversation.phase != "sending":
            self.reply(text, MIRA)
            self.time_passes(seconds)

    @precondition(lambda self: self.world.jobs)
    @rule(
        last=st.booleans(),
        model_fails=st.sampled_from([False, False, False, True]),
        status=st.sampled_from(["sent", "partly_sent", "not_sent", "unknown"]),
        reading=st.sampled_from(READINGS),
    )
    def finish_a_job(self, last, model_fails, status, reading):
        before, (_, job) = self.conversation, self.world.jobs[-last]
        self.world.finish_job(-last, model_fails=model_fails, status=status, **reading)
        after = self.conversation
        if job.serial == before.reading:
            if before.phase in GONE_OUT:
                assert (after.phase, after.versions) == (before.phase, before.versions)
            elif model_fails:
                assert after.phase == "stalled" and not after.approvals
            elif "answer" in reading and isinstance(job.step, Reply):
                assert (after.phase, after.versions) == (before.phase, before.versions)
                assert after.approvals == before.approvals
        self.outcomes.append(status)

    @rule(seconds=st.sampled_from([1, 11, 11, 5000, 90_000]))
    def time_passes(self, seconds):
        self.world.wait(seconds=seconds)

    def _click(self, card, button, by):
        if button.action.verb == "approve" and by == MIRA:
            self.approved.append(card)
        self.world.press(button.action, by=by)

    @invariant()
    def nothing_is_invented_or_dropped(self):
        for version in self.conversation.versions:
            draft = checked_of(version).draft
            assert set(re.findall(r"\d{3,}", draft.body)) <= set(re.findall(r"\d+", self.typed))
            cited = {note for sentence in draft.sentences for note in sentence.cites}
            assert cited >= {note.id for note in version.request.facts}

    @invariant()
    def nothing_private_reaches_anyone_else(self):
        for effect in self.world.effects:
            if isinstance(effect, Show | Ephemeral):
                to = effect.person if isinstance(effect, Ephemeral) else effect.to
                if to.id != MIRA.id if isinstance(to, Person) else to.audience != "private":
                    assert not re.search(f"{SECRET}|{BCC}", effect.card.model_dump_json())
        assert all(SECRET not in s.outgoing.subject + s.outgoing.body for s in self.world.sends)

    @invariant()
    def what_is_sent_was_on_a_card_that_the_author_approved(self):
        for send in self.world.sends:
            outgoing = send.outgoing
            assert any(_shows(card, outgoing) for card in self.approved)
            assert MENTIONED not in {each.address for each in outgoing.recipients}
            assert {approval.person.id for approval in send.approvals} >= {MIRA.id}

    @invariant()
    def nothing_goes_out_with_a_reply_unread_or_an_old_signature(self):
        for send in self.world.sends[self.sent :]:
            assert not self.conversation.pending
            assert send.outgoing.body.endswith(self.world.profiles[MIRA.id].signature or MIRA.name)
        self.sent = len(self.world.sends)

    @invariant()
    def only_a_running_job_has_a_placeholder(self):
        conversation = self.conversation
        busy = {id_ for id_, card in self.world.cards.items() if card.kind == "status"}
        assert busy <= {conversation.card_id, conversation.reading_card_id}
        live = [id_ for id_, card in self.world.cards.items() if card.kind == "draft"]
        assert set(live) <= {conversation.card_id, conversation.second_card_id}

    @invariant()
    def nobody_gets_it_twice_and_the_status_is_the_transports(self):
        conversation = self.conversation
        assert len(set(conversation.reached)) == len(conversation.reached)
        assert len({send.outgoing.id for send in self.world.sends}) == len(self.world.sends)
        if self.world.cards[conversation.card_id].title == "Sent":
            assert self.world.sends and "sent" in self.outcomes

    @invariant()
    def versions_never_change_and_nothing_is_stuck(self):
        conversation = self.conversation
        assert conversation.versions[: len(self.versions)] == self.versions
        self.versions = conversation.versions
        awaited = [job.serial for _, job in self.world.jobs] + [t.serial for t in self.world.timers]
        if conversation.phase in ("working", "waiting", "sending"):
            assert conversation.awaited in awaited
        if conversation.pending and conversation.phase not in ("working", "stalled"):
            assert conversation.reading in awaited[: len(self.world.jobs)]
        if conversation.phase == "asking":
            assert conversation.work.questions


def _shows(card, outgoing):
    rows = dict(row for block in card.blocks if isinstance(block, Fields) for row in block.rows)
    return (
        Letter(text=outgoing.body, markdown=outgoing.markdown) in card.blocks
        and rows.get("Subject", "") == outgoing.subject
        and all(r.address in rows[r.field.title()] for r in outgoing.recipients if r.field != "bcc")
    )


TestPromises = Promises.TestCase
TestPromises.settings = settings(max_examples=120, stateful_step_count=25)
