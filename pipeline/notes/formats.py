"""Several formats at once: a request for each, with the recipients and files that fit it."""

from collections.abc import Collection, Iterable, Sequence

from pipeline.errors import UserError
from pipeline.notes.amend import amend
from pipeline.notes.files import detached
from pipeline.notes.recipients import CHANNEL, NUMBER, own_words, readdressed, stands_in
from pipeline.request import Configure, Format, Options, Readdress, Recipient, Request, Wanted
from pipeline.text.quotes import contains

_POSTED: tuple[Format, ...] = ("slack", "teams")


def with_places(
    request: Request, wanted: Iterable[Wanted], said: str, *, later: bool = False
) -> Request:
    """A channel or a phone number that was given for a format is a recipient, like an address."""
    places = (
        Recipient(name=name)
        for each in wanted
        if each.format != "email"
        for name in (CHANNEL if each.format in _POSTED else NUMBER).findall(each.readers)
    )
    new = [p for p in places if not any(stands_in(r.name, p.name) for r in request.recipients)]
    return readdressed(request, new, said, later=later) if new else request


def with_channel(request: Request) -> Request:
    """For a post to nobody: the one channel among the words that say whom and what it is for."""
    if request.format not in _POSTED or request.formats or request.recipients:
        return request
    about = " ".join(note.words("context") for note in request.notes if note.origin == "notes")
    if len(set(CHANNEL.findall(about))) != 1:
        return request
    return with_places(request, [Wanted(format=request.format, readers=about)], own_words(request))


def one_for_each(
    request: Request, existing: Collection[Format], *, has_draft: bool
) -> list[Request]:
    """The first takes this request's place. A format that has a draft does not get another."""
    if request.merge:
        raise UserError("One message each comes in one format. Ask for the others separately.")
    asked = {each.format: each for each in request.formats}
    own = request.format if has_draft else next(iter(asked))
    wanted = {own: Wanted(format=own)} | asked
    first = _as(request, wanted[own], list(wanted.values()))
    others = (each for name, each in wanted.items() if name != own and name not in existing)
    return [
        first.but(options=request.options) if has_draft else first,
        *(_as(request, each, list(wanted.values())) for each in others),
    ]


def _as(request: Request, wanted: Wanted, every: Sequence[Wanted]) -> Request:
    fitting = _readers(request.recipients, wanted, every)
    unfit = tuple(person for person in request.recipients if person not in fitting)
    request = amend(request, Readdress(remove=unfit))
    request = amend(request, Configure(options=Options(format=wanted.format), formats=()))
    if wanted.format != "email" and any(each.format == "email" for each in every):
        request = amend(request, Configure(subject="", sender="")).but(offered=())
        request = detached(request, [file.name for file in request.attachments])
    return request.but(one_of_several=True)


def _readers(
    people: Sequence[Recipient], wanted: Wanted, every: Sequence[Wanted]
) -> list[Recipient]:
    """Whom the author gave to no format goes to each that can reach them."""
    named = [person for person in people if _names(wanted, person)]
    free = [p for p in people if not any(_names(each, p) for each in every)]
    channels = [person for person in free if person.name.startswith("#")]
    numbers = [person for person in free if _is_number(person)]
    persons = [person for person in free if person not in (*channels, *numbers)]
    if wanted.format == "email":
        return [*named, *persons]
    direct = [person for person in persons if person.field == "to"]
    if wanted.format not in _POSTED:
        return named or numbers or [person for person in direct if person.name]
    has_mail = any(each.format == "email" for each in every)
    return named or channels or [person for person in direct if person.chat or not has_mail]


def _names(wanted: Wanted, person: Recipient) -> bool:
    """A name may have been completed from the directory since."""
    listed = filter(None, (name.strip(" @") for name in wanted.readers.split(",")))
    return any(contains(person.name, name) or person.address == name for name in listed)


def _is_number(person: Recipient) -> bool:
    return not person.address and person.name.strip("+0123456789 ().-") == ""
