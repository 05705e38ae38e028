"""The parts of Teams' JSON that are read. Nearly all of it may be absent or null."""

from datetime import datetime
from typing import Any, Literal

from pydantic import AliasChoices, AliasPath, BaseModel, ConfigDict, Field, model_validator
from pydantic.alias_generators import to_camel

ChatKind = Literal["personal", "groupChat", "channel"]


class Wire(BaseModel):
    model_config = ConfigDict(
        alias_generator=to_camel, coerce_numbers_to_str=True, frozen=True, defer_build=True
    )

    @model_validator(mode="before")
    @classmethod
    def _null_is_absent(cls, data: Any) -> Any:
        if isinstance(data, dict):
            return {name: value for name, value in data.items() if value is not None}
        return data


class Named(Wire):
    id: str = ""
    name: str = ""


class Account(Named):
    """A sender or a mention; from a roster, also what the directory says of them."""

    aad_object_id: str = Field("", validation_alias=AliasChoices("aadObjectId", "objectId"))
    role: str = ""
    email: str = ""
    user_principal_name: str = ""
    tenant_id: str = ""
    user_role: str = ""

    @property
    def is_bot(self) -> bool:
        return self.role == "bot" or self.id.startswith("28:")


class Conversation(Named):
    conversation_type: str = ""
    is_group: bool = False
    tenant_id: str = ""


class Room(Named):
    type: str = ""


class ChannelData(Wire):
    tenant: Named = Named()
    team: Named = Named()
    channel: Room = Room()
    event_type: str = ""


def _sender(key: str, part: str) -> AliasChoices:
    holders = ("messageSender", "originalMessageSender")
    paths = (
        AliasPath(holder, kind, part) for holder in holders for kind in ("user", "application")
    )
    return AliasChoices(key, *paths)


class QuotedMessage(Wire):
    """Teams has three shapes for it. A reply carries only a preview, and a forward all of it."""

    sender_id: str | None = Field("", validation_alias=_sender("senderId", "id"))
    sender_name: str | None = Field("", validation_alias=_sender("senderName", "displayName"))
    preview: str = Field("", validation_alias=AliasChoices("preview", "messagePreview"))
    whole: str = Field("", validation_alias="originalMessageContent")


class Entity(Wire):
    type: str = ""
    text: str = ""
    mentioned: Account = Account()
    timezone: str = ""
    quoted_reply: QuotedMessage | None = None


class Attachment(Wire):
    content_type: str = ""
    content_url: str = ""
    name: str = ""
    content: Any = None


class Activity(Wire):
    type: str
    service_url: str
    conversation: Conversation
    sender: Account = Field(Account(), alias="from")
    recipient: Account = Account()
    id: str = ""
    name: str = ""
    action: str = ""
    channel_id: str = ""
    channel_data: ChannelData = ChannelData()
    timestamp: datetime | None = None
    local_timezone: str = ""
    locale: str = ""
    text: str = ""
    entities: tuple[Entity, ...] = ()
    attachments: tuple[Attachment, ...] = ()
    members_added: tuple[Account, ...] = ()
    value: Any = None

    @property
    def tenant(self) -> str:
        return self.channel_data.tenant.id or self.conversation.tenant_id

    @property
    def kind(self) -> ChatKind:
        """Where the type is not given, any sign of a group counts."""
        chat = self.conversation
        if chat.conversation_type == "personal":
            return "personal"
        in_team = self.channel_data.team.id or ";messageid=" in chat.id
        if in_team or chat.conversation_type == "channel":
            return "channel"
        grouped = chat.conversation_type or chat.is_group or chat.id.startswith("19:")
        return "groupChat" if grouped else "personal"


class CardAction(Wire):
    data: dict[str, Any] = {}


class CardInvoke(Wire):
    action: CardAction


class Identity(Wire):
    display_name: str = ""


class Author(Wire):
    user: Identity = Identity()
    application: Identity = Identity()


class Body(Wire):
    content: str = ""


class ChosenMessage(Wire):
    subject: str = ""
    body: Body = Body()
    author: Author = Field(Author(), alias="from")
    link_to_message: str = ""
    attachments: tuple[Attachment, ...] = ()


class MessageAction(Wire):
    message_payload: ChosenMessage
    data: Any = None


class Roster(Wire):
    members: tuple[Account, ...] = ()
    continuation_token: str = ""


class Channels(Wire):
    conversations: tuple[Named, ...] = ()
