"""The route that Teams calls: verify, convert, store, acknowledge."""

import asyncio
import logging
from typing import TYPE_CHECKING, Any

from aiohttp import web
from yarl import URL

from adapters.cards import Card, Text
from adapters.events import Click
from adapters.loopback import is_loopback
from adapters.ports import ChannelError, Inbox, View
from adapters.teams.activity import Activity, CardAction, CardInvoke
from adapters.teams.connector import Json
from adapters.teams.handover import Consent
from adapters.teams.incoming import Received
from adapters.teams.posting import Poster
from adapters.teams.render import ACTION_KEY, CARD_TYPE, ROLE_KEY, adaptive_cards, window
from adapters.teams.routes import Route, Routes
from adapters.teams.settings import TeamsSettings

if TYPE_CHECKING:
    from adapters.teams.sdk import Authenticator

log = logging.getLogger(__name__)

DIALOG_SECONDS = 3  # Teams gives up on a click after about five
NO_PRIVATE_CHAT = "I cannot write to you privately. Add draftgate under Apps, then try again."
UNKNOWN_BUTTON = "I do not know this button."
TOO_LONG = "This is too long for a window, so it is in your personal chat with draftgate."
WHERE_TO_LOOK = (
    "The draft will come in your personal chat with draftgate. "
    "If nothing does, add draftgate under Apps and try again."
)


class Endpoint:
    def __init__(
        self,
        settings: TeamsSettings,
        authenticator: "Authenticator | None",
        inbox: Inbox,
        view: View,
        routes: Routes,
        poster: Poster,
    ) -> None:
        self._settings = settings
        self._authenticator = authenticator
        self._inbox = inbox
        self._view = view
        self._routes = routes
        self._poster = poster
        self.opening: set[asyncio.Task[bool]] = set()

    async def handle(self, request: web.Request) -> web.Response:
        activity = await self._verified(request)
        if activity.sender.is_bot or not activity.sender.id:
            return web.Response()
        received = Received(activity, emulator=self._settings.emulator)
        if activity.type == "invoke":
            answer = await self._invoke(received)
            return web.Response() if answer is None else web.json_response(answer)
        if isinstance(activity.value, dict) and ACTION_KEY in activity.value:
            await self._click(received, activity.value)  # from a client without Action.Execute
        elif activity.type == "message" or _is_edit(activity):
            await self._message(received)
        elif _is_install(activity):
            await self._inbox.submit(received.arrival())
        elif activity.type == "installationUpdate" and activity.action == "add-upgrade":
            await self._routes.remember(received.route)
        return web.Response()

    async def _verified(self, request: web.Request) -> Activity:
        authorization = request.headers.get("Authorization", "")
        if self._authenticator and not authorization:
            raise web.HTTPUnauthorized
        try:
            activity = Activity.model_validate_json(await request.read())
            service = URL(activity.service_url)
        except ValueError:
            raise web.HTTPBadRequest(text="This is not a Bot Framework activity.") from None
        if not activity.conversation.id:
            raise web.HTTPBadRequest(text="The activity names no conversation.")
        if self._authenticator is None:
            # Browsers send Origin, and no web page may speak for a person.
            if "Origin" in request.headers or not is_loopback(service.host or ""):
                raise web.HTTPForbidden(text="The emulator's serviceUrl must be on loopback.")
        elif not await self._authenticator.accepts(activity, authorization):
            raise web.HTTPUnauthorized
        elif (activity.channel_id, activity.tenant.lower()) != (
            "msteams",
            self._settings.microsoft_app_tenant_id.lower(),
        ):
            log.warning("An activity was refused: it is not from Teams in MICROSOFT_APP_TENANT_ID")
            raise web.HTTPForbidden
        return activity

    async def _message(self, received: Received) -> None:
        message = received.message()
        if message.addressed or await self._view.follows(message.place.thread):
            await self._inbox.submit(message)

    async def _invoke(self, received: Received) -> Json | None:
        activity = received.activity
        if activity.name in ("task/fetch", "task/submit"):
            return await self._window(received)
        if activity.name == "composeExtension/submitAction":
            return await self._message_action(received)
        if activity.name == "fileConsent/invoke":
            await self._consent(received)
            return None
        if activity.name != "adaptiveCard/action":
            raise web.HTTPNotImplemented
        try:
            data = CardInvoke.model_validate(activity.value).action.data
        except ValueError:
            data = {}
        return await self._click(received, data)

    async def _consent(self, received: Received) -> None:
        """Allow asks for the file again, this time with a place to put it."""
        try:
            consent = Consent.model_validate(received.activity.value)
            if consent.action != "accept":
                return
            click = received.click(consent.context)
        except ValueError:
            raise web.HTTPBadRequest(text="The consent names no file of ours.") from None
        await self._inbox.submit(click.but(raw={"consent": received.activity.value}))

    async def _window(self, received: Received) -> Json | None:
        """Only the person who clicked sees a dialog. An empty answer closes it."""
        try:
            data = CardAction.model_validate(received.activity.value).data
            click = received.click(data)
        except ValueError:
            return _said(UNKNOWN_BUTTON)
        if data.get(ROLE_KEY) != "opens":
            await self._inbox.submit(click)
            return None
        await self._routes.remember(received.route)
        dialog = await self._view.dialog(click.actor.id, click.action)
        if shown := window(dialog):
            return shown
        posted = await self._post_dialog(click, received.route, dialog)
        return _said(TOO_LONG if posted else NO_PRIVATE_CHAT)

    async def _click(self, received: Received, data: dict[str, Any]) -> Json:
        """The answer is never a card that the bot updates, so it cannot undo a later update."""
        try:
            click = received.click(data)
        except ValueError:
            return _toast(UNKNOWN_BUTTON)
        if data.get(ROLE_KEY) == "opens":
            await self._routes.remember(received.route)
            return await self._open(click, received.route)
        await self._inbox.submit(click)
        if data.get(ROLE_KEY) == "dialog" and received.route.kind == "personal":
            return _in_place(_receipt(click))
        return _toast("Received.")

    async def _open(self, click: Click, route: Route) -> Json:
        """For a click that cannot open a window: on an older card, or from a client with none."""
        dialog = await self._view.dialog(click.actor.id, click.action)
        if not await self._post_dialog(click, route, dialog):
            # An emulator may have no personal chats, and it has only the one viewer.
            return _in_place(dialog) if self._settings.emulator else _toast(NO_PRIVATE_CHAT)
        here = route.kind == "personal"
        return _toast("Opened below." if here else "Opened in your personal chat with draftgate.")

    async def _post_dialog(self, click: Click, route: Route, dialog: Card) -> bool:
        """False only where it is known in time to have failed."""
        task = asyncio.create_task(self._show_dialog(click.actor.id, route, dialog))
        self.opening.add(task)
        task.add_done_callback(self.opening.discard)
        await asyncio.wait([task], timeout=DIALOG_SECONDS)
        return not task.done() or task.result()

    async def _show_dialog(self, person: str, route: Route, dialog: Card) -> bool:
        try:
            await self._poster.show_privately(person, route, dialog)
        except ChannelError as error:
            log.warning("A Teams dialog was not shown: %s", error)
            return False
        return True

    async def _message_action(self, received: Received) -> Json | None:
        try:
            message = received.message_action()
        except ValueError:
            raise web.HTTPBadRequest(text="The action names no message.") from None
        await self._inbox.submit(message)
        if await self._routes.direct(message.actor.id):
            return {}
        return window(Card(kind="notice", blocks=(Text(text=WHERE_TO_LOOK),)))


def _is_edit(activity: Activity) -> bool:
    return activity.type == "messageUpdate" and activity.channel_data.event_type in (
        "editMessage",
        "",
    )


def _is_install(activity: Activity) -> bool:
    if activity.type == "installationUpdate":
        return activity.action == "add"
    added = (account.id for account in activity.members_added)
    return activity.type == "conversationUpdate" and activity.recipient.id in added


def _receipt(click: Click) -> Card:
    """Closes a form, and keeps what was typed within reach in case it is turned down."""
    typed = tuple(Text(text=value, style="muted") for value in click.values.values() if value)
    return Card(kind="notice", blocks=(Text(text="You entered:" if typed else "Received."), *typed))


def _said(text: str) -> Json:
    return {"task": {"type": "message", "value": text}}


def _toast(text: str) -> Json:
    return {"statusCode": 200, "type": "application/vnd.microsoft.activity.message", "value": text}


def _in_place(card: Card) -> Json:
    return {"statusCode": 200, "type": CARD_TYPE, "value": adaptive_cards(card)[-1]}
