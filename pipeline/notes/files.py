"""What each file is for. One is mailed only where the author said so or chose it."""

from collections.abc import Iterable
from hashlib import sha256
from pathlib import PurePath

from pipeline.errors import UserError
from pipeline.limits import MAX_ATTACHMENT_BYTES, MAX_FILES
from pipeline.notes.mail_files import MAIL_SUFFIXES
from pipeline.request import Attachment, FileUse, GivenFile, Request

NOTES_SUFFIXES = (".txt", ".md", ".markdown", ".text")
PICTURES = {
    ".png": "image/png", ".jpg": "image/jpeg", ".jpeg": "image/jpeg", ".gif": "image/gif",
    ".webp": "image/webp",
}  # fmt: skip


def described(name: str, content: bytes, media_type: str = "") -> Attachment:
    return Attachment(
        name=name,
        media_type=media_type or "application/octet-stream",
        size=len(content),
        sha256=sha256(content).hexdigest(),
    )


def suffix_of(file: Attachment) -> str:
    return PurePath(file.name).suffix.lower()


def is_text(file: Attachment) -> bool:
    return suffix_of(file) in NOTES_SUFFIXES


def is_mail(file: Attachment) -> bool:
    return suffix_of(file) in MAIL_SUFFIXES


def given_files(request: Request) -> list[GivenFile]:
    """A request that an earlier release stored has only attachments."""
    known = {each.file.sha256 for each in request.files}
    others = (file for file in request.attachments if file.sha256 not in known)
    return [*request.files, *(GivenFile(file=file, use="send", fixed=True) for file in others)]


def with_files(request: Request, changed: Iterable[GivenFile]) -> Request:
    """Adds or replaces files. Nothing else puts a given file among the attachments."""
    files = {each.file.sha256: each for each in (*given_files(request), *changed)}.values()
    sent = tuple(each.file for each in files if each.is_sent)
    if sum(each.use != "removed" for each in files) > MAX_FILES:
        raise UserError(f"That is more than the limit of {MAX_FILES} files a request.")
    if sum(file.size for file in sent) > MAX_ATTACHMENT_BYTES:
        limit = f"{MAX_ATTACHMENT_BYTES // 1_000_000} MB"
        raise UserError(
            f"With {sent[-1].name}, the attachments are over the limit of {limit} in all."
        )
    return request.but(files=tuple(files), attachments=sent)


def with_new_files(
    request: Request, files: Iterable[Attachment], *, later: bool = False
) -> Request:
    loaded = {each.file.sha256 for each in request.files if each.loaded}
    new = (GivenFile(file=file, fixed=later, loaded=file.sha256 in loaded) for file in files)
    return with_files(request, new)


def chosen_use(request: Request, digest: str, use: FileUse) -> Request:
    """The author's own choice, by a button or an answer."""
    found = [each for each in given_files(request) if each.file.sha256 == digest]
    if not found:
        raise UserError("That file is no longer part of this request.")
    return with_files(request, [found[0].but(use=use, fixed=True, confirmed=True)])


def detached(request: Request, names: Iterable[str]) -> Request:
    unwanted = {name.lower() for name in names}
    for each in given_files(request):
        if each.is_sent and each.file.name.lower() in unwanted:
            request = chosen_use(request, each.file.sha256, "read" if each.is_read else "removed")
    return request
