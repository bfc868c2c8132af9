"""Parse XML with no entities of its own, no network and a bounded depth."""

from typing import Any

from lxml import etree

from coptic_serve.errors import DocumentError, LimitError
from coptic_serve.options import Limits

XML = "{http://www.w3.org/XML/1998/namespace}"


def parse_xml(data: bytes, limits: Limits) -> Any:
    parser = etree.XMLParser(
        resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True
    )
    try:
        root = etree.fromstring(data.lstrip(), parser)
    except etree.XMLSyntaxError as error:
        if "xcessive depth" in error.msg:
            raise LimitError.over(
                "max_xml_depth", "hundreds of", limits.max_xml_depth, "levels of XML"
            ) from None
        hint = (
            " Save it as UTF-8, or name its encoding in the XML declaration."
            if "ncoding" in error.msg
            else ""
        )
        raise DocumentError(
            f"line {error.lineno}: not well-formed XML: {error.msg}.{hint}"
        ) from None
    for entity in root.iter(etree.Entity):
        raise DocumentError(
            f"line {entity.sourceline}: the entity {entity.text} is not read. Write its text in its place."
        )
    depth = 0
    for event, _ in etree.iterwalk(root, events=("start", "end")):
        depth += 1 if event == "start" else -1
        LimitError.check("max_xml_depth", depth, limits.max_xml_depth, "levels of XML")
    return root


def tag_of(element: Any) -> str:
    return str(element.tag).rpartition("}")[2]
