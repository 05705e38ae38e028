"""The fake workspace's state, and the Web API methods that read and change it."""

import itertools
import time
from collections import defaultdict
from dataclasses import dataclass, field

from tests.drivers.base import DIRECTORY, OSKAR
from tests.fakes.slack.limits import Refusal, check_message, check_view, require
from tests.fakes.slack.reading import controls, fields, initial_value, readable, unescaped

TEAM, BOT = "T0HOME", "U0BOT"
GENERAL, BOARD, CONNECT = "C0GENERAL", "C0BOARD", "C0CONNECT"
TRIGGER_SECONDS = 3
A_MINUTE = {"start": 20, "stop": 20, "append": 100}  # calls for streams


def user_id(user):
    return f"U0{user.handle.upper()}"


@dataclass(eq=False)
class Post:
    channel: str
    ts: str
    user: str
    markup: str
    blocks: list = field(default_factory=list)
    thread_ts: str | None = None
    only_for: str | None = None  # an ephemeral message
    text: str = ""  # as read
    streaming: bool = False
    envelope: dict | None = None  # the last event that told of it
    times: list = field(default_factory=lambda: [time.perf_counter()])  # posted, then updated

    @property
    def root(self):
        return self.thread_ts or self.ts

    @property
    def buttons(self):
        return tuple(label for label, _ in controls(self.blocks))

    def payload(self):
        message = {"type": "message", "ts": self.ts, "user": self.user, "text": self.markup}
        optional = {"blocks": self.blocks, "thread_ts": self.thread_ts}
        optional["bot_id"] = self.user == BOT and "B0BOT"
        return message | {key: value for key, value in optional.items() if value}


@dataclass(eq=False)
class Window:
    """A modal or an App Home."""

    id: str
    view: dict

    @property
    def blocks(self):
        return self.view["blocks"]

    @property
    def text(self):
        title = unescaped(self.view.get("title", {}).get("text", ""))
        return f"{title}\n{readable(self.blocks)}".strip()

    @property
    def buttons(self):
        submit = [unescaped(self.view["submit"]["text"])] if "submit" in self.view else []
        return (*submit, *(label for label, _ in controls(self.blocks)))

    @property
    def inputs(self):
        return {label: initial_value(block) for label, block in fields(self.blocks).items()}


class Workspace:
    def __init__(self):
        self.users, self.names, self.channels = {}, {}, {}
        self.posts, self.modals, self.homes, self.files = {}, {}, {}, {}
        self.ephemerals = []
        self.appended = []  # to any stream: the thread, the time and the markup
        self.statuses = {}  # by thread
        self._stream_calls = defaultdict(list)
        self.page_size = 1000
        self._threads, self._roots = defaultdict(list), defaultdict(list)
        self._triggers, self._opened = {}, {}
        self._serial, self._epoch = itertools.count(1), int(time.time())
        self.users[BOT] = {"id": BOT, "team_id": TEAM, "name": "draftgate", "is_bot": True}
        self.add_channel(GENERAL, "general")
        self.add_channel(CONNECT, "partners", is_ext_shared=True)
        self.add_channel(BOARD, "board", [user_id(OSKAR)], is_private=True)
        for user in DIRECTORY:
            self.add_user(user)

    def add_user(self, user, **details):
        uid = user_id(user)
        self.names[uid] = user.name
        self.users[uid] = {
            **{"id": uid, "team_id": TEAM, "name": user.handle, "tz": user.timezone},
            **{"is_restricted": user.guest, "deleted": False, "is_bot": False},
            "profile": {"real_name": user.name, "email": user.address},
            **details,
        }
        self.channels[GENERAL]["members"].append(uid)
        self.channels[CONNECT]["members"].append(uid)
        self.add_channel(f"D{uid}", "", [uid], is_im=True)
        return user

    def add_channel(self, channel, name, members=(), **details):
        self.channels[channel] = {
            "id": channel,
            "name": name,
            "members": [BOT, *members],
            **details,
        }

    def next_ts(self):
        return f"{self._epoch}.{next(self._serial):06}"

    def keep(self, post):
        self._read(post)
        self.posts[post.channel, post.ts] = post
        self._threads[post.channel, post.root].append(post)
        if not post.thread_ts:
            self._roots[post.channel].append(post)
        return post

    def replies(self, post):
        """The bot's messages in that post's thread."""
        return [one for one in self._threads[post.channel, post.root] if one.user == BOT]

    def posted(self, channel):
        """The bot's top-level messages."""
        return [post for post in self._roots[channel] if post.user == BOT]

    def private(self, user):
        """The bot's direct and ephemeral messages to this person, oldest first."""
        uid = user_id(user)
        direct = [post for root in self._roots[f"D{uid}"] for post in self.replies(root)]
        ephemerals = [post for post in self.ephemerals if post.only_for == uid]
        return sorted(direct + ephemerals, key=lambda post: post.ts)

    def new_trigger(self):
        trigger = f"trigger.{next(self._serial)}"
        self._triggers[trigger] = time.monotonic()
        return trigger

    def auth_test(self, **_):
        url = "https://northgate.slack.com/"
        return {"user_id": BOT, "bot_id": "B0BOT", "team_id": TEAM, "team": "Northgate", "url": url}

    def chat_postMessage(self, channel, text="", blocks=(), thread_ts=None, **options):
        channel = self._joined(f"D{channel}" if channel in self.users else channel)["id"]
        check_message(text, blocks, longest_text=40_000)
        previews = (options.get("unfurl_links"), options.get("unfurl_media"))
        require(previews == (False, False), "previews are on", "invalid_arguments")
        require(not thread_ts or (channel, thread_ts) in self.posts, "", "invalid_thread_ts")
        post = self.keep(Post(channel, self.next_ts(), BOT, text, list(blocks), thread_ts))
        return {"channel": channel, "ts": post.ts, "message": post.payload()}

    def chat_postEphemeral(self, channel, user, text="", blocks=(), thread_ts=None, **_):
        require(user in self._joined(channel)["members"], "", "user_not_in_channel")
        check_message(text, blocks, longest_text=40_000)
        post = Post(channel, self.next_ts(), BOT, text, list(blocks), thread_ts, only_for=user)
        self.ephemerals.append(self._read(post))
        return {"message_ts": post.ts}

    def chat_update(self, channel, ts, text="", blocks=(), **_):
        post = self._own(channel, ts)
        require(not post.streaming, "", "streaming_state_conflict")
        check_message(text, blocks, longest_text=4000)
        was, will_be = ({block["type"] for block in some} for some in (post.blocks, blocks))
        require("rich_text" in will_be or was != {"rich_text"}, "", "block_mismatch")
        post.text = readable(blocks, self.names) or unescaped(text)
        post.markup, post.blocks = text, list(blocks)
        post.times.append(time.perf_counter())
        return {"channel": channel, "ts": ts}

    def chat_delete(self, channel, ts, **_):
        post = self._own(channel, ts)
        del self.posts[channel, ts]
        self._threads[channel, post.root].remove(post)
        if not post.thread_ts:
            self._roots[channel].remove(post)
        return {}

    def chat_startStream(self, channel, thread_ts, markdown_text="", recipient_user_id="", **_):
        self._stream_call("start", markdown_text)
        is_direct = self._joined(channel).get("is_im")
        require(is_direct or recipient_user_id, "", "missing_recipient_user_id")
        require((channel, thread_ts) in self.posts, "", "invalid_thread_ts")
        post = Post(channel, self.next_ts(), BOT, markdown_text, [], thread_ts, streaming=True)
        return {"channel": channel, "ts": self.keep(post).ts}

    def chat_appendStream(self, channel, ts, markdown_text, **_):
        self._stream_call("append", markdown_text)
        require(markdown_text, "", "no_text")
        post = self._streaming(channel, ts)
        post.markup += markdown_text
        self.appended.append((self._read(post).root, time.perf_counter(), markdown_text))
        return {"channel": channel, "ts": ts}

    def chat_stopStream(self, channel, ts, **_):
        self._stream_call("stop", "")
        self._streaming(channel, ts).streaming = False
        return {"channel": channel, "ts": ts}

    def assistant_threads_setStatus(self, channel_id, thread_ts, status, **_):
        require((channel_id, thread_ts) in self.posts, "", "invalid_thread_ts")
        self.statuses[thread_ts] = status
        return {}

    def users_info(self, user, **_):
        require(user in self.users, "", "user_not_found")
        return {"user": self.users[user]}

    def users_list(self, **paging):
        return self._page("members", list(self.users.values()), **paging)

    def users_conversations(self, user, **paging):
        shared = [
            {"id": channel["id"], "name": channel["name"]}
            for channel in self.channels.values()
            if channel["name"] and user in channel["members"]
        ]
        return self._page("channels", shared, **paging)

    def conversations_open(self, users, **_):
        require(users in self.users, "", "user_not_found")
        require(not self.users[users].get("deleted"), "", "user_disabled")
        return {"channel": {"id": f"D{users}"}}

    def conversations_info(self, channel, **_):
        found = self._joined(channel)
        return {"channel": {key: value for key, value in found.items() if key != "members"}}

    def conversations_members(self, channel, **paging):
        return self._page("members", self._joined(channel)["members"], **paging)

    def conversations_history(self, channel, **paging):
        self._joined(channel)
        latest = [post.payload() for post in reversed(self._roots[channel])]
        return self._page("messages", latest, **paging)

    def conversations_replies(self, channel, ts, **paging):
        self._joined(channel)
        require((channel, ts) in self.posts, "", "thread_not_found")
        thread = [post.payload() for post in self._threads[channel, ts]]
        return self._page("messages", thread, **paging)

    def files_info(self, file, **_):
        require(file in self.files, "", "file_not_found")
        return {"file": self.files[file][0]}

    def views_open(self, trigger_id, view, **_):
        require(trigger_id in self._triggers, "", "invalid_trigger_id")
        age = time.monotonic() - self._triggers.pop(trigger_id)
        require(age < TRIGGER_SECONDS, "", "expired_trigger_id")
        check_view(view)
        window = Window(f"V{next(self._serial)}", view)
        self.modals[window.id] = self._opened[trigger_id] = window
        return {"view": {"id": window.id}}

    def views_update(self, view_id, view, **_):
        require(view_id in self.modals, "", "not_found")
        check_view(view)
        self.modals[view_id] = Window(view_id, view)
        return {"view": {"id": view_id}}

    def views_publish(self, user_id, view, **_):
        check_view(view)
        self.homes[user_id] = Window(f"V{user_id}", view)
        return {}

    def _read(self, post):
        mine = post.user == BOT and readable(post.blocks, self.names)
        post.text = mine or unescaped(post.markup)
        return post

    def _stream_call(self, kind, markdown):
        now, calls = time.monotonic(), self._stream_calls[kind]
        calls[:] = [*(at for at in calls if at > now - 60), now]
        require(len(calls) <= A_MINUTE[kind], kind, "ratelimited")
        require(len(markdown) <= 12_000, "", "msg_too_long")

    def _streaming(self, channel, ts):
        post = self._own(channel, ts)
        require(post.streaming, "", "message_not_in_streaming_state")
        return post

    def _joined(self, channel):
        require(channel in self.channels, "", "channel_not_found")
        require(BOT in self.channels[channel]["members"], "", "not_in_channel")
        return self.channels[channel]

    def _own(self, channel, ts):
        if (post := self.posts.get((channel, ts))) is None:
            raise Refusal("message_not_found")
        require(post.user == BOT, "", "cant_update_message")
        return post

    def _page(self, name, entries, cursor="", limit=100, **_):
        start = int(cursor or 0)
        end = start + min(int(limit), self.page_size)
        following = str(end) if end < len(entries) else ""
        return {name: entries[start:end], "response_metadata": {"next_cursor": following}}
