"""Lists of people as mail programs and their users write them: `Diaz, Ana <ana@example.com>; …`"""

import re
from collections.abc import Iterator

from email_validator import EmailNotValidError, validate_email

from pipeline.errors import UserError
from pipeline.request import Contact, Recipient, RecipientField

_PLAIN = r"[^\s<>()\[\],;:\"“”@|*]"
ADDRESS = re.compile(rf"(?<!{_PLAIN}){_PLAIN}{{1,64}}@{_PLAIN}{{1,255}}(?<![.!?'’])")
# A name in quotation marks may hold commas, and an address of its own.
_ENTRY = re.compile(
    rf"(?:[\"“](?P<name>[^\"“”]{{0,200}})[\"”] ?(?=[<(\[]))?"
    rf"(?:[<(\[] ?)?(?:mailto:)?(?P<address>{ADDRESS.pattern})"
    r"(?: ?[<(\[]mailto:[^\s<>()\[\]]{1,320}[>)\]])?(?: ?[>)\]])?"
)
_JOINT = re.compile(r"^[,. ]*(?:(?:and|&|\+) )?|[, ]$")


def checked_address(address: str) -> str:
    try:
        return validate_email(address, check_deliverability=False, test_environment=True).normalized
    except EmailNotValidError as error:
        raise UserError(f"{address[:80]} is not a valid email address. {error}") from None


def recipient_of(person: Contact, field: RecipientField) -> Recipient:
    """Raises where the address is not valid."""
    address = person.address and checked_address(person.address)
    return Recipient(name=person.name, address=address, chat=person.chat, field=field)


def people_in(text: str) -> list[Contact]:
    """Everyone in a text that is only a list. Some may have no address, and none is validated."""
    text = " ".join(text.split())
    people: list[Contact] = []
    done = 0
    for entry in _ENTRY.finditer(text):
        address = entry["address"].lstrip("'‘")
        *others, name = text[done : entry.start()].split(";")
        if entry["name"] is not None or not name.strip(" '") or name.rstrip(" '").endswith(","):
            others, name = [*others, name], entry["name"] or ""
        else:
            *before, name = _last_name_in(_JOINT.sub("", name), address)
            others += before
        people += (person for other in others for person in _without_address(other))
        # Outlook writes an address that has no name twice.
        if people and people[-1].address.lower() == address.lower():
            name = name or people[-1].name
            people.pop()
        people.append(Contact(name=given_name_first(name, address), address=address))
        done = entry.end()
    return people + [one for rest in text[done:].split(";") for one in _without_address(rest)]


def given_name_first(name: str, address: str = "") -> str:
    """A directory's "Diaz, Ana" as "Ana Diaz". What is not a name at all comes back empty."""
    name = name.strip(" '‘’\"*")
    if "@" in name or not any(map(str.isalpha, name)):
        return ""
    family, _, given = (part.strip() for part in name.partition(","))
    given, bracket, remark = given.partition(" (")
    first = given.partition(" ")[0]
    is_given = first.istitle() and not first.endswith(".") and "," not in given
    starts_address = " " in family and address.lower().startswith(family.split()[0].lower())
    if not is_given or (starts_address and first.lower() not in address.lower().split("@")[0]):
        return name
    return f"{given} {family}{bracket}{remark}"


def _last_name_in(text: str, address: str) -> list[str]:
    """Cuts before the address's own name, which may have a comma in it."""
    *others, last = (part.strip() for part in re.split(r",| and ", text))
    if others and others[-1] and text.removesuffix(last).rstrip().endswith(","):
        words = [word for word in last.partition(" (")[0].split() if len(word.strip(".")) > 1]
        if len(words) <= 1 or others[-1].split()[-1].lower() in address.lower().split("@")[0]:
            last = f"{others.pop()}, {last}"
    return [*others, last]


def _without_address(text: str) -> Iterator[Contact]:
    for part in re.split(r",| and ", text):
        if name := given_name_first(_JOINT.sub("", part).strip("<>()[]. ")):
            yield Contact(name=name)
