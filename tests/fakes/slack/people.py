"""What people do in the fake workspace. Each action returns once the bot has acknowledged it."""

import asyncio
import html
import mimetypes
import re
from datetime import datetime

from tests.drivers.base import MIRA
from tests.fakes.slack.limits import check_view
from tests.fakes.slack.reading import controls, fields, initial_value
from tests.fakes.slack.server import Server
from tests.fakes.slack.workspace import BOT, TEAM, Post, Window, user_id

LINKED = re.compile(r"(https?://[^\s<>\0]*[^\s<>\0.,;:)])|[\w.+-]+@[\w-]+(?:\.[\w-]+)+")


class FakeSlack(Server):
    def typed(self, text):
        """The markup that Slack makes of what a person types."""
        markup = LINKED.sub(
            lambda found: f"<{found[1]}>" if found[1] else f"<mailto:{found[0]}|{found[0]}>",
            html.escape(text, quote=False).replace("&gt;", "\0"),
        ).replace("\0", "&gt;")
        markup = markup.replace("@draftgate", f"<@{BOT}>")
        if re.search(r"(?<!\w)[@#]\w", markup):
            for uid, name in self.names.items():
                markup = markup.replace(f"@{name}", f"<@{uid}>")
            for channel in filter(lambda one: one["name"], self.channels.values()):
                markup = re.sub(rf"#{channel['name']}\b", f"<#{channel['id']}|>", markup)
        return markup

    def write(self, text, *, by=MIRA, channel=None, after=None, files=None, raw=False, blocks=()):
        """Puts a message in the workspace without telling the bot. By default, a direct one."""
        channel = after.channel if after else channel or f"D{user_id(by)}"
        markup = text if raw else self.typed(text)
        post = Post(
            channel, self.next_ts(), user_id(by), markup, list(blocks), after and after.root
        )
        event = post.payload()
        if files:
            event |= {
                "subtype": "file_share",
                "files": [self._upload(*one) for one in files.items()],
            }
        post.envelope = self._envelope(event, channel)
        return self.keep(post)

    async def say(self, text, **where):
        """Takes the arguments of `write`. "@draftgate" mentions the bot."""
        post = self.write(text, **where)
        await self._announce(post, post.envelope["event"])
        return post

    async def edit(self, post, text, *, by_preview=False):
        before, post.markup = post.payload(), self.typed(text)
        change = {"edited": {"user": post.user, "ts": self.next_ts()}}
        message = post.payload() | ({"attachments": [{"title": "Offer"}]} if by_preview else change)
        event = {"type": "message", "subtype": "message_changed", "ts": self.next_ts()}
        event |= {"message": message, "previous_message": before}
        post.envelope = self._envelope(event, post.channel)
        await self._announce(post, message)

    async def command(self, text, *, by=MIRA, channel=None):
        return await self.push(
            {"command": "/draft", "text": self.typed(text), "trigger_id": self.new_trigger()}
            | {"team_id": TEAM, "user_id": user_id(by), "channel_id": channel or f"D{user_id(by)}"}
        )

    async def shortcut(self, post, *, by=MIRA):
        message = post.payload()
        if len(self._threads[post.channel, post.root]) > 1:
            message["thread_ts"] = post.root
        return await self.push(
            self._interaction("message_action", by)
            | {"callback_id": "draft_from_thread", "channel": {"id": post.channel}}
            | {"message": message, "action_ts": self.next_ts()}
        )

    async def open_app(self, tab="home", *, by=MIRA):
        channel = f"D{user_id(by)}"
        event = {"type": "app_home_opened", "user": user_id(by), "tab": tab}
        return await self.push(self._envelope(event, channel))

    async def home(self, *, by=MIRA):
        self.homes.pop(user_id(by), None)
        await self.open_app(by=by)
        async with asyncio.timeout(30):
            while user_id(by) not in self.homes:  # noqa: ASYNC110
                await asyncio.sleep(0.005)
        return self.homes[user_id(by)]

    def click_payload(self, on, label, *, by=MIRA):
        """For the first button or menu item, on a Post or Window, whose label starts so."""
        found = [action for text, action in controls(on.blocks) if text.startswith(label)]
        assert found, f"No {label!r} among {on.buttons} on: {on.text}"
        payload = self._interaction("block_actions", by)
        payload["actions"] = [found[0] | {"action_ts": self.next_ts()}]
        if isinstance(on, Window):
            return payload | {"container": {"type": "view"}, "view": self._filled(on, {})}
        container = {"type": "message", "channel_id": on.channel, "message_ts": on.ts}
        container |= {"is_ephemeral": bool(on.only_for), "thread_ts": on.thread_ts}
        payload |= {"container": container, "channel": {"id": on.channel}}
        return payload if on.only_for else payload | {"message": on.payload()}

    async def click(self, on, label, *, by=MIRA):
        """Returns the modal, if one opens."""
        payload = self.click_payload(on, label, by=by)
        await self.push(payload)
        if isinstance(on, Window) and self.modals.get(on.id, on) is not on:
            return self.modals[on.id]
        return self._opened.pop(payload["trigger_id"], None)

    async def submit(self, modal, values=None, *, by=MIRA):
        """`values` are by label. Returns the modal that takes its place, if any."""
        assert "submit" in modal.view, f"Nothing to submit on: {modal.text}"
        view = self._filled(modal, values or {})
        ack = await self.push(self._interaction("view_submission", by) | {"view": view})
        if following := ack.body.get("view"):
            check_view(following)
            self.modals[modal.id] = Window(modal.id, following)
            return self.modals[modal.id]
        self.modals.pop(modal.id, None)
        return None

    async def wait_for(self, post, wanted="", *, seconds=30, pause=0.005):
        """The bot's newest message in that thread with such a button, or with these words."""
        try:
            async with asyncio.timeout(seconds):
                while True:
                    for reply in reversed(self.replies(post)):
                        if wanted in reply.text or any(wanted in one for one in reply.buttons):
                            return reply
                    await asyncio.sleep(pause)
        except TimeoutError:
            shown = [reply.text for reply in self.replies(post)]
            raise AssertionError(f"No {wanted!r} in {shown}; {self.malformed}") from None

    async def _announce(self, post, message):
        await self.push(post.envelope)
        if f"<@{BOT}>" in post.markup and not post.channel.startswith("D"):
            twin = self._envelope(message | {"type": "app_mention"}, post.channel)
            del twin["event"]["channel_type"]
            await self.push(twin)

    def _envelope(self, event, channel):
        details = self.channels[channel]
        kind = "im" if details.get("is_im") else "group" if details.get("is_private") else "channel"
        kind = "mpim" if details.get("is_mpim") else kind
        return {
            **{"type": "event_callback", "team_id": TEAM, "event_id": f"Ev{self.next_ts()}"},
            "event": event | {"channel": channel, "channel_type": kind},
            "authorizations": [{"team_id": TEAM, "user_id": BOT, "is_bot": True}],
            "is_ext_shared_channel": bool(details.get("is_ext_shared")),
        }

    def _interaction(self, kind, by):
        user = {"id": user_id(by), "username": by.handle, "team_id": TEAM}
        return {"type": kind, "team": {"id": TEAM}, "user": user, "trigger_id": self.new_trigger()}

    def _filled(self, window, values):
        assert values.keys() <= window.inputs.keys(), f"{list(values)} not in {list(window.inputs)}"
        state = {}
        for label, block in fields(window.blocks).items():
            value = values.get(label, initial_value(block)).strip() or None
            assert len(value or "") <= 3000, "Slack does not let anyone type that much"
            element = {"type": block["element"]["type"], "value": value}
            if element["type"] == "static_select":
                element = {"type": "static_select", "selected_option": value and {"value": value}}
            if element["type"] == "datetimepicker":
                picked = value and int(datetime.fromisoformat(value).timestamp())
                element = {"type": "datetimepicker", "selected_date_time": picked}
            state[block["block_id"]] = {block["element"]["action_id"]: element}
        return window.view | {"id": window.id, "hash": self.next_ts(), "state": {"values": state}}

    def _upload(self, name, content):
        file = f"F{len(self.files)}"
        description = {"id": file, "name": name, "size": len(content)}
        description["mimetype"] = mimetypes.guess_type(name)[0] or "text/plain"
        description["url_private"] = f"{self.url}/files/{file}"
        self.files[file] = description, content
        return description
