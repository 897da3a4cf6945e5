"""Parsing JSON and XML that came from anywhere."""

import json
from typing import Any
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, ParseError

import defusedxml.ElementTree

from vilod.formats.text import LabelError, holds

Json = dict[str, Any]
TOO_DEEP = "The file is nested too deeply. Up to 100 levels are always read."


def parse_json(data: bytes) -> Any:
    try:
        return json.loads(data)
    except RecursionError as error:
        raise LabelError(TOO_DEEP) from error
    except ValueError as error:
        line = getattr(error, "lineno", None)
        raise LabelError(f"This is not valid JSON in UTF-8: {error}.", line) from error


def mapping(value: object) -> Json:
    """For an optional object. Tools leave it out, or write null or an empty list."""
    return value if isinstance(value, dict) else {}


def objects(content: Json, section: str, *keys: str) -> list[Json]:
    """A list of objects, each of which has these keys."""
    items = content.get(section) or []
    if not isinstance(items, list):
        raise LabelError(f"`{section}` must be a list.")
    for place, item in enumerate(items, 1):
        for key in keys:
            if not isinstance(item, dict) or item.get(key) is None:
                raise LabelError(f"Entry {place} of `{section}` has no `{key}`.")
    return items


def parse_xml(data: bytes) -> Element:
    """The root, with no namespace in any tag. Entities are refused."""
    # Only a document type can declare one, and the guarded parser is several times slower.
    parse = defusedxml.ElementTree if holds(data, b"<!DOCTYPE") else ElementTree
    try:
        root: Element = parse.fromstring(data)
    except (ParseError, ValueError, LookupError) as error:
        line = error.position[0] if isinstance(error, ParseError) else None
        raise LabelError(f"This is not valid XML in UTF-8: {error}.", line) from error
    if holds(data, b"xmlns"):
        for element in root.iter():
            element.tag = element.tag.rpartition("}")[2]
    return root
