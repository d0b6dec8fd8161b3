"""ConExp `.cex`: XML, in which objects refer to attributes by identifier."""

from __future__ import annotations

import logging
import re
from pathlib import Path
from typing import TYPE_CHECKING
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat
from xml.sax.saxutils import escape

from fca.errors import InputError
from fca.formats.parsed import Parsed, row_lists, rows_from_keys
from fca.formats.text import error_at, read_text, require_names, shown

if TYPE_CHECKING:
    from fca.context import Context

_XML_TEXT = re.compile("[^\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]*")
_LINE = "{line}"  # not a name that XML allows, so no file's own attribute has it


def read(path: Path) -> Parsed:
    contexts = _parse_xml(path).findall("Contexts/Context")
    if not contexts:
        raise InputError(f"{path} has no <Contexts> with a <Context>; save it again from ConExp.")
    if len(contexts) > 1:
        logging.getLogger("fca").info("%s: reading the first of %d contexts.", path, len(contexts))

    def fault(element: Element, problem: str) -> InputError:
        line = int(element.attrib[_LINE])
        return error_at(path, line, f"<{element.tag}> {problem}; save the file again from ConExp")

    def child(element: Element, tag: str) -> Element:
        found = element.find(tag)
        if found is None:
            raise fault(element, f"has no <{tag}>")
        return found

    attributes: dict[str | None, str] = {}
    for attribute in child(contexts[0], "Attributes").iterfind("Attribute"):
        identifier = attribute.get("Identifier")
        if identifier is None or identifier in attributes:
            raise fault(attribute, "needs an Identifier of its own")
        attributes[identifier] = child(attribute, "Name").text or ""
    objects, intents = [], []
    for owner in child(contexts[0], "Objects").iterfind("Object"):
        objects.append(child(owner, "Name").text or "")
        intent = []
        for cross in owner.iterfind("Intent/HasAttribute"):
            intent.append(cross.get("AttributeIdentifier"))
            if intent[-1] not in attributes:
                raise fault(cross, f"refers to {shown(intent[-1])}, which no attribute has")
        intents.append(intent)
    return Parsed(rows_from_keys(intents, attributes), objects, list(attributes.values()))


def _parse_xml(path: Path) -> Element:
    """ElementTree's own parser would forget each element's line, and expand entities."""
    parser, builder = expat.ParserCreate(), TreeBuilder()

    def refuse_entities(*_: object) -> None:
        raise error_at(
            path, parser.CurrentLineNumber, "XML entities are not expanded; remove the <!DOCTYPE>"
        )

    parser.EntityDeclHandler = parser.SkippedEntityHandler = refuse_entities
    parser.StartElementHandler = lambda tag, fields: builder.start(
        tag, fields | {_LINE: str(parser.CurrentLineNumber)}
    )
    parser.EndElementHandler = builder.end
    parser.CharacterDataHandler = builder.data
    text = read_text(path)
    try:
        # The text is already decoded, and a declaration after empty lines would be an error.
        parser.Parse(re.sub(r"\A(\s*)<\?xml[^>]*>", r"\1", text), True)
    except expat.ExpatError as error:
        raise error_at(
            path,
            error.lineno,
            f"the XML is cut off or malformed ({expat.ErrorString(error.code)}); "
            "copy or save it again",
        ) from error
    return builder.close()


def render(context: Context) -> str:
    require_names(context, _XML_TEXT.fullmatch, "holds a control character")
    lines = [
        '<?xml version="1.0" encoding="UTF-8"?>',
        '<ConceptualSystem><Version MajorNumber="1" MinorNumber="0"/>',
        '<Contexts><Context Identifier="0" Type="Binary">',
        "<Attributes>",
    ]
    for column, name in enumerate(context.attributes):
        lines.append(f'<Attribute Identifier="{column}">{_name(name)}</Attribute>')
    lines += ["</Attributes>", "<Objects>"]
    for name, row in zip(context.objects, row_lists(context.rows), strict=True):
        intent = "".join(f'<HasAttribute AttributeIdentifier="{column}"/>' for column in row)
        lines.append(f"<Object>{_name(name)}<Intent>{intent}</Intent></Object>")
    lines += [
        "</Objects>",
        "</Context></Contexts>",
        '<RecalculationPolicy Value="Clear"/><Lattices/></ConceptualSystem>',
    ]
    return "\n".join(lines) + "\n"


def _name(name: str) -> str:
    return "<Name>" + escape(name, {"\r": "&#13;"}) + "</Name>"
