"""The editor's buffers, as they are opened, edited, saved and closed."""

from functools import reduce

from lsprotocol import types

from burnish._lsp.session import Session
from burnish._service.live.texts import Buffer


def register(session: Session) -> None:
    session.feature(types.TEXT_DOCUMENT_DID_OPEN)(_open)
    session.feature(types.TEXT_DOCUMENT_DID_CHANGE)(_change)
    session.feature(types.TEXT_DOCUMENT_WILL_SAVE)(_will_save)
    session.feature(types.TEXT_DOCUMENT_DID_SAVE)(_saved)
    session.feature(types.TEXT_DOCUMENT_DID_CLOSE)(_close)


def _open(ls: Session, params: types.DidOpenTextDocumentParams) -> None:
    document = params.text_document
    ls.set_document(document.uri, Buffer(document.text, document.version))


def _change(ls: Session, params: types.DidChangeTextDocumentParams) -> None:
    document = params.text_document
    if before := ls.documents.get(document.uri):
        text = reduce(ls.client.positions.apply, params.content_changes, before.text)
        ls.set_document(document.uri, Buffer(text, document.version))


def _will_save(ls: Session, params: types.WillSaveTextDocumentParams) -> None:
    if place := ls.find(params.text_document.uri):
        place.root.folder.will_save(params.reason == types.TextDocumentSaveReason.AfterDelay)


def _saved(ls: Session, params: types.DidSaveTextDocumentParams) -> None:
    if place := ls.find(params.text_document.uri):
        place.root.folder.saved(place.path)


def _close(ls: Session, params: types.DidCloseTextDocumentParams) -> None:
    ls.set_document(params.text_document.uri, None)
