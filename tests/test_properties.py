"""What must hold for any input. `make fuzz` runs these for longer."""

import io
import json

import pytest
from hypothesis import example, given, settings

from coptic_serve import CopticServeError, normalize, translate_file
from coptic_serve.documents.files import open_document
from coptic_serve.documents.units import Reading
from coptic_serve.serving.messages import Request
from coptic_serve.serving.service import Service
from coptic_serve.text.alphabet import INVISIBLE_CLASS, bare_words
from coptic_serve.text.lines import LINE_BREAK
from coptic_serve.text.patterns import Pattern
from coptic_serve.text.segment import segment
from tests import strategies
from tests.samples import LIGHT

INVISIBLE = Pattern(rf"[\s{INVISIBLE_CLASS}]*")
MORE = settings(max_examples=5 * settings().max_examples)


@MORE
@given(strategies.texts | strategies.editions)
@example("\r \n")
def test_normalize_is_idempotent_and_keeps_lines(text):
    normal = normalize(text)
    assert normalize(normal) == normal
    assert LINE_BREAK.findall(normal) == LINE_BREAK.findall(text)


@MORE
@given(strategies.editions)
def test_no_sentence_is_longer_than_asked(text):
    for _, pieces in segment(text, longest=120):
        assert all(len(bare_words(piece.normal).replace(" ", "")) <= 120 for piece in pieces)


@given(text=strategies.editions, options=strategies.good_options)
def test_segments_account_for_the_whole_input(translator, text, options):
    text = f"ⲁⲛⲟⲕ {text}"
    chosen = {name: options[name] for name in options.keys() & {"font", "join_lines"}}
    result = translator.translate(text, overflow="split", num_beams=1, max_new_tokens=4, **chosen)
    done = 0
    for part in result.segments:
        assert done <= part.start <= part.end
        assert INVISIBLE.fullmatch(text[done : part.start])
        assert part.source == text[part.start : part.end]
        assert part.translation in result.translation
        done = part.end
    assert INVISIBLE.fullmatch(text[done:])
    if not chosen.get("join_lines"):
        assert LINE_BREAK.findall(result.translation) == LINE_BREAK.findall(text)


@given(file=strategies.files, options=strategies.good_options)
def test_a_file_gives_a_row_for_each_unit_or_one_of_our_errors(translator, file, options):
    def document():
        return open_document(io.BytesIO(file[1]), file[0], Reading())

    join = options.get("join_lines", False)
    try:
        units = list(document())
        rows = list(
            translate_file(translator, document(), num_beams=1, max_new_tokens=2, join_lines=join)
        )
    except CopticServeError as error:
        assert error.code < 500
        assert file[0] in error.message
        return
    assert "\n".join(row.source for row in rows) == "\n".join(u.original or u.text for u in units)
    assert join or [row.id for row in rows] == [unit.id for unit in units]


@pytest.fixture(scope="module")
def service(translator):
    return Service(translator)


@MORE
@given(request=strategies.requests)
def test_a_request_gets_an_answer_or_a_4xx_and_spares_its_neighbour(service, request):
    limits = service.translator.settings.limits
    exchanges = service.prepare(
        [Request(*request, limits), Request({"body": LIGHT.encode()}, {}, limits)]
    )
    service.start(exchanges)
    answer, neighbour = service.finish(exchanges)
    assert answer.status in (200, 400, 404, 413, 422)
    if answer.media_type == "application/json":
        json.loads(answer.body, parse_constant=pytest.fail)
    assert "light" in json.loads(neighbour.body)["translation"]
