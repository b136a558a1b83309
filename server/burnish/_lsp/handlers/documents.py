"""The editor's buffers, as they are opened, edited, saved and closed."""

from functools import reduce

from lsprotocol import types

from burnish._lsp.session import Session
from burnish._service.live.texts import Buffer


def did_open(ls: Session, params: types.DidOpenTextDocumentParams) -> None:
    document = params.text_document
    ls.set_document(document.uri, Buffer(document.text, document.version))


def did_change(ls: Session, params: types.DidChangeTextDocumentParams) -> None:
    document = params.text_document
    if before := ls.documents.get(document.uri):
        text = reduce(ls.client.positions.apply, params.content_changes, before.text)
        ls.set_document(document.uri, Buffer(text, document.version))


def will_save(ls: Session, params: types.WillSaveTextDocumentParams) -> None:
    if place := ls.find(params.text_document.uri):
        place.root.folder.will_save(params.reason == types.TextDocumentSaveReason.AfterDelay)


def did_save(ls: Session, params: types.DidSaveTextDocumentParams) -> None:
    if place := ls.find(params.text_document.uri):
        place.root.folder.saved(place.path)


def did_close(ls: Session, params: types.DidCloseTextDocumentParams) -> None:
    ls.set_document(params.text_document.uri, None)
