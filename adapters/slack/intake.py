"""Slack's payloads as neutral events, from the payload alone. `Completer` adds the rest later."""

import json
from datetime import UTC, datetime
from hashlib import sha256
from uuid import uuid4

from adapters.cards import Action
from adapters.events import Arrival, Click, Message, Person, Place
from adapters.slack.api import Json
from adapters.slack.content import forwarded_in, markup_of
from adapters.slack.ids import neutral
from adapters.slack.inputs import read_values
from adapters.slack.markup import mentioned, plain
from adapters.slack.mrkdwn import from_mrkdwn

TYPED_SUBTYPES = (None, "file_share", "thread_broadcast")
FILE_FIELDS = ("id", "name", "mimetype", "size", "url_private", "url_private_download")


def read_message(envelope: Json, bot_user: str) -> Message | None:
    """None for anything but a person's own words, new or changed."""
    event = envelope["event"]
    changed = event.get("subtype") == "message_changed"
    message = (event.get("message") or {}) if changed else event
    user = message.get("user")
    if message.get("bot_id") or message.get("subtype") not in TYPED_SUBTYPES:
        return None
    if user in (None, bot_user, "USLACKBOT"):
        return None
    markup = markup_of(message)
    if changed and (before := event.get("previous_message")) and markup_of(before) == markup:
        return None  # a link preview or a reply count

    channel, ts = event["channel"], message["ts"]
    root = message.get("thread_ts") or ts
    direct = event.get("channel_type") == "im" or (
        "channel_type" not in event and channel.startswith("D")
    )
    place = Place(thread=neutral(channel, root), audience="private", route={"user": user})
    if not direct:
        place = place.but(audience="shared", route={"reply": root != ts})
    if envelope.get("is_ext_shared_channel") and not direct:
        place = place.but(audience="outsiders")

    # A mention comes as both `message` and `app_mention`, so the key is not the event's id.
    key = message_id = neutral(channel, ts)
    if edited := changed or "edited" in message:
        key += ":" + _digest((message.get("edited") or {}).get("ts") or event.get("ts"), markup)
    addressed = direct or event["type"] == "app_mention" or bot_user in mentioned(markup)
    files = [
        {field: file[field] for field in FILE_FIELDS if field in file}
        for file in message.get("files") or ()
    ]
    raw: Json = {
        "markup": markup,
        "files": files,
        "bot": bot_user,
        "team": message.get("user_team"),
    }
    raw["forwarded"] = forwarded_in(message)
    if addressed and not direct and root != ts:
        raw["thread_before"] = ts
    return Message(
        key=key,
        at=datetime.now(UTC),
        actor=Person(id=neutral(user)),
        place=place,
        message_id=message_id,
        text=plain(markup, {}),
        edited=edited,
        addressed=addressed,
        loose=direct and root == ts,
        raw=raw,
    )


def read_command(payload: Json) -> Message:
    markup = from_mrkdwn(payload.get("text") or "")
    key = neutral("command", _digest(payload.get("trigger_id") or uuid4().hex, markup))
    return Message(
        key=key,
        at=datetime.now(UTC),
        actor=Person(id=neutral(payload["user_id"])),
        place=_place(payload.get("channel_id") or "", ""),
        message_id=key,
        text=plain(markup, {}),
        threadless=True,
        raw={"markup": markup},
    )


def read_shortcut(payload: Json) -> Message:
    message = payload["message"]
    ts = message.get("ts") or payload["message_ts"]
    key = neutral("shortcut", _digest(_occasion(payload, payload), payload["user"]["id"], ts))
    return Message(
        key=key,
        at=datetime.now(UTC),
        actor=actor_of(payload),
        place=_place(payload["channel"]["id"], message.get("thread_ts") or ts),
        message_id=key,
        threadless=True,
        from_thread=True,
        raw={"markup": "", "chosen": {**message, "ts": ts}},
    )


def read_click(payload: Json, action: Action) -> Click:
    """A button, a menu item or a modal's submission."""
    view = payload.get("view") or {}
    values = read_values((view.get("state") or {}).get("values") or {})
    raw: Json = {"home": from_home(payload)}
    if payload["type"] == "view_submission":
        occasion = [view.get("id") or uuid4().hex, view.get("hash"), values]
    else:
        occasion = _occasion(payload, payload["actions"][0])
        raw["modal"] = open_modal(payload)
    return Click(
        key=neutral("click", _digest(payload["user"]["id"], action.pack(), occasion)),
        at=datetime.now(UTC),
        actor=actor_of(payload),
        place=place_of(payload),
        action=action,
        values=values,
        raw=raw,
    )


def read_arrival(event: Json) -> Arrival:
    """Slack reports every visit to the chat. One key a person makes it one welcome."""
    return Arrival(
        key=neutral("arrival", event["user"]),
        at=datetime.now(UTC),
        actor=Person(id=neutral(event["user"])),
        place=Place(thread=neutral(event["channel"], ""), route={"user": event["user"]}),
    )


def actor_of(payload: Json) -> Person:
    return Person(id=neutral(payload["user"]["id"]))


def place_of(payload: Json) -> Place | None:
    container, message = payload.get("container") or {}, payload.get("message") or {}
    channel = (payload.get("channel") or {}).get("id") or container.get("channel_id")
    root = message.get("thread_ts") or container.get("thread_ts")
    if not root and not container.get("is_ephemeral"):
        root = message.get("ts") or container.get("message_ts")
    return _place(channel, root or "") if channel else None


def from_home(payload: Json) -> bool:
    view = payload.get("view") or {}
    return "home" in (view.get("type"), view.get("callback_id"))


def open_modal(payload: Json) -> str | None:
    """The id of the modal in which a button was clicked."""
    view = payload.get("view") or {}
    return view.get("id") if view.get("type") == "modal" else None


def _place(channel: str, root: str) -> Place:
    audience = "private" if channel.startswith("D") else "shared"
    return Place.model_validate({"thread": neutral(channel, root), "audience": audience})


def _occasion(payload: Json, action: Json) -> list[object]:
    marks = [action.get("action_ts"), payload.get("trigger_id")]
    return marks if any(marks) else [uuid4().hex]


def _digest(*parts: object) -> str:
    return sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:24]
