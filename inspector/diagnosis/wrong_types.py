"""Why a value has the wrong type, and what it evidently stood for."""

import re
from collections.abc import Callable, Sequence
from decimal import Decimal

from inspector.diagnosis.sites import Mend, Problem, Site
from inspector.model.findings import Certainty
from inspector.model.text import Derived, Passage
from inspector.model.wording import listed, shortened
from inspector.schema.values import LARGEST_EXACT_FLOAT, load_exact, quote, show, ticked, type_of
from inspector.syntax.repair import repair
from inspector.syntax.strict import is_strict

_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?(?:[eE][-+]?[0-9]{1,9})?")
_PADDED_NUMBER = re.compile(r"(?:\+|(-))?0*+([0-9]*)(\.[0-9]+)?")
_OPENS_A_CONTAINER = re.compile(r'\s*(?:```\w*\s*|["\\]*)[{\[]')
_NOT_FINITE = re.compile(r"[-+]?(?:nan|inf|infinity)", re.IGNORECASE)
_BOOLEAN_WORDS = {
    "true": True,
    "false": False,
    "yes": True,
    "no": False,
    "on": True,
    "off": False,
    "1": True,
    "0": False,
}
_NULL_WORDS = ("null", "none", "nil", "undefined")


def wanted(types: Sequence[str]) -> str:
    """As in "an integer or null"."""
    names = [name for name in types if name != "integer" or "number" not in types]
    articles = {"null": "", "object": "an ", "array": "an ", "integer": "an "}
    return listed([articles.get(name, "a ") + name for name in names], "or") or "no value at all"


def wrong_type(site: Site) -> Problem:
    for cause in _CAUSES:
        if problem := cause(site):
            return problem
    return _mismatch(site, "wrong-type")


def nothing_meant(site: Site) -> Problem | None:
    """Null or a blank that the schema refuses, written where the model had nothing to say."""
    is_word = isinstance(site.value, str) and site.value.strip().lower() in _NULL_WORDS
    is_blank = site.value in ([], {}) or (isinstance(site.value, str) and not site.value.strip())
    if is_word and "null" in site.shape.types:
        return _stringified(site, "null", "safe" if site.value == "null" else "guess")
    if not (site.value is None or is_word or is_blank) or site.node.key is None:
        return None
    if site.is_optional:
        message = f"{site.name} is {site.shown}, which the schema refuses; it is optional, so leave it out"
        if site.value is None and any(part.get("nullable") is True for part in site.shape.parts):
            message += " (`nullable` is OpenAPI's keyword, and JSON Schema ignores it)"
        code = "null-for-optional" if site.value is None else "blank-for-optional"
        return site.problem(code, message, "optional: leave it out", site.dropped())
    if is_blank and "null" in site.shape.types:
        return _mismatch(site, "blank-for-optional", site.replaced(f"Make {site.name} null", "guess", "null"))
    if site.value is None:
        message = f"{site.name} is required, and is null; the schema wants {wanted(site.shape.types)}"
        return site.problem("missing-required", message, "required, and may not be null")
    return None


def lost_digits(site: Site) -> bool:
    """Whether a number is spelt as a float prints an integer that it cannot hold."""
    if site.node.kind != "number" or not LARGEST_EXACT_FLOAT < Decimal(site.value).copy_abs() < 10**40:
        return False
    if isinstance(site.value, Decimal):
        return len(site.value.normalize().as_tuple().digits) >= 15
    return (
        site.token.endswith("00")
        and Decimal(repr(float(site.value))) == site.value
        and len(site.token.strip("-0")) >= 15
    )


def _mismatch(site: Site, code: str, mend: Mend | None = None, remark: str = "") -> Problem:
    wants = wanted(site.shape.types)
    message = f"{site.name} is {site.described}; the schema wants {wants}{remark}"
    return site.problem(code, message, f"{wanted([site.node.kind])}; the schema wants {wants}", mend)


def _stringified(site: Site, token: str, certainty: Certainty) -> Problem:
    kind = type_of(load_exact(token))
    kind = "number" if kind == "integer" and "number" in site.shape.types else kind
    meant = "null" if kind == "null" else f"the {kind} {shortened(token, 60)}"
    mend = site.replaced(f"Change {site.name} from {site.shown} to {shortened(token, 60)}", certainty, token)
    message = f"{site.name} is {site.described}; the schema wants {meant}"
    return site.problem("stringified-value", message, f"a string; the schema wants {wanted([kind])}", mend)


def _stringified_scalar(site: Site) -> Problem | None:
    if not isinstance(site.value, str):
        return None
    types, text = site.shape.types, site.value.strip()
    number = text if _NUMBER.fullmatch(text) else None
    if not number and (padded := _PADDED_NUMBER.fullmatch(text)) and text.strip("+-"):
        number = (padded[1] or "") + (padded[2] or "0") + (padded[3] or "")
    if number and type_of(load_exact(number)) in types:
        return _stringified(site, number, "safe" if number == text else "guess")
    if "boolean" in types and text.lower() in _BOOLEAN_WORDS:
        token = show(_BOOLEAN_WORDS[text.lower()])
        return _stringified(site, token, "safe" if token == text.lower() else "guess")
    if "integer" in types and _NOT_FINITE.fullmatch(text):
        return _mismatch(site, "wrong-type", remark=", and JSON has no number for that")
    return None


def _stringified_container(site: Site) -> Problem | None:
    takes_one = not {"object", "array"}.isdisjoint(site.shape.types)
    if not takes_one or not isinstance(site.value, str) or not _OPENS_A_CONTAINER.match(site.value):
        return None
    content = site.content
    if is_strict(content.text):
        return _unquoted(site, content, "safe")
    mended = repair(content.text)
    # A glob such as "[a-z]*.py" or "{src,lib}/*" only looks like a container.
    if not mended.cut_off and not re.search(r"[\"'“]|[\]}`]\s*$", content.text):
        return None
    if mended.cut_off:
        message = f"{site.name} is a string that holds the start of some JSON, cut off; the rest cannot be known"
        return site.problem("stringified-value", message, "JSON in a string, and cut off")
    if mended.repaired is None:
        return _mismatch(site, "stringified-value", remark=", and the JSON in the string is broken")
    return _unquoted(site, Derived(mended.repaired, content, mended.marks), "guess")


def _unquoted(site: Site, content: Passage, certainty: Certainty) -> Problem:
    how = "Decode" if certainty == "safe" else "Decode and repair"
    holds = "JSON" if certainty == "safe" else "broken JSON"
    wants = wanted([name for name in site.shape.types if name in ("object", "array")])
    if not site.path:
        message = f"the arguments were encoded twice: they are a string that holds {holds}, and not {wants}"
        mend = site.replaced(f"{how} the arguments once more", certainty, content)
        return site.problem("double-encoded", message, "encoded twice", mend)
    message = f"{site.name} is a string that holds {holds}; the schema wants {wants}, without the quotes"
    mend = site.replaced(f"{how} the JSON in {site.name}", certainty, content)
    return site.problem("stringified-value", message, f"JSON in a string; the schema wants {wants}", mend)


def _not_arguments(site: Site) -> Problem | None:
    """The whole value, where the tool takes named arguments."""
    if site.path or "object" not in site.shape.types:
        return None
    message = f"the arguments are {site.described}; the schema wants an object"
    label = "not an object"
    value, shape = site.value, site.shape
    if value in (None, []) or (isinstance(value, str) and value.strip().lower() in ("", *_NULL_WORDS)):
        mend = site.replaced("Send no arguments as {}", "guess" if shape.properties else "safe", "{}")
        return site.problem("arguments-not-object", f"{message}, which is {{}} for no arguments", label, mend)
    if isinstance(value, list) and len(value) == 1 and _is_made_of(value[0], shape.properties):
        mend = site.replaced("Take the arguments out of the array", "safe", site.child(0).text)
        return site.problem("arguments-not-object", message, label, mend)
    keys = list(shape.required or shape.properties)
    if len(keys) == 1 and type_of(value) in shape.member(keys[0]).types:
        mend = site.replaced(f"Pass the value as {ticked(keys[0])}", "guess", f"{{{quote(keys[0])}: ", site.text, "}")
        return site.problem("arguments-not-object", f"{message}, with {ticked(keys[0])} in it", label, mend)
    return site.problem("arguments-not-object", message, label)


def _is_made_of(value: object, declared: dict[str, None]) -> bool:
    return isinstance(value, dict) and (not value or not value.keys().isdisjoint(declared))


def _string_expected(site: Site) -> Problem | None:
    if "string" not in site.shape.types or site.value is None:
        return None
    if lost_digits(site):
        message = (
            f"{site.name} is {site.described}; the schema wants a string, and the last digits look lost to "
            "floating point, so fetch the value again and send it in quotes"
        )
        return site.problem("lost-digits", message, "its last digits look lost")
    if isinstance(site.value, list) and site.value and all(isinstance(item, str) for item in site.value):
        return _mismatch(site, "wrong-type")  # joined by spaces, by lines, or as JSON? Nothing says.
    # A long id that no float can hold has kept its digits. A short number may have lost a leading zero.
    is_whole = type(site.value) is int and site.value > LARGEST_EXACT_FLOAT and not _fits_a_float(site.value)
    mend = site.replaced(f"Send {site.name} as a string", "safe" if is_whole else "guess", quote(site.token))
    return _mismatch(site, "string-expected", mend)


def _fits_a_float(number: int) -> bool:
    return number < 10**300 and number in (int(float(number)), Decimal(repr(float(number))))


def _array_of_one(site: Site) -> Problem | None:
    if isinstance(site.value, list) and len(site.value) == 1 and type_of(site.value[0]) in site.shape.types:
        mend = site.replaced(f"Take {site.name} out of its array", "guess", site.child(0).text)
        return _mismatch(site, "wrong-type", mend)
    return None


def _array_as_object(site: Site) -> Problem | None:
    """`{"0": …, "1": …}`, `{"item": […]}` and `{}`, as converters from forms and XML write arrays."""
    if "array" not in site.shape.types or not isinstance(site.value, dict):
        return None
    description = f"Make {site.name} an array"
    if list(site.value) == [str(index) for index in range(len(site.value))]:
        parts = [part for key in site.value for part in (", ", site.child(key).text)][1:]
        return _mismatch(site, "wrong-type", site.replaced(description, "guess", "[", *parts, "]"))
    (key, inner), *others = site.value.items()
    is_wrapper = isinstance(inner, list) or key in ("item", "items")
    if is_wrapper and not others and key not in site.shape.item(0).properties:
        return _mismatch(site, "wrong-type", site.replaced(description, "guess", site.child(key).text))
    return None


def _scalar_for_array(site: Site) -> Problem | None:
    if "array" not in site.shape.types or site.value is None:
        return None
    item = site.shape.item(0, site.value)
    is_text = isinstance(site.value, str)
    if is_text and (parts := _listed_in(site.value)) and not {"string", "integer"}.isdisjoint(item.types):
        array = "[" + ", ".join(map(quote, parts)) + "]"
        return _mismatch(site, "scalar-for-array", site.replaced(f"Split {site.name} into an array", "guess", array))
    fits = type_of(site.value) in item.types or (is_text and "integer" in item.types and _NUMBER.fullmatch(site.value))
    if not fits or (is_text and not site.value.strip()):
        return None
    # Spaces or punctuation may have been meant to separate several items.
    is_single = not is_text or not re.search(r"[\s,;|\[{]", site.value)
    mend = site.replaced(f"Put {site.name} in an array", "safe" if is_single else "guess", "[", site.text, "]")
    return _mismatch(site, "scalar-for-array", mend)


def _listed_in(text: str) -> list[str]:
    """The items of "a, b, c". A sentence with a comma, or a glob such as "*.{js,ts}", is one item."""
    parts = [part.strip() for part in re.split(r"[,\n]", text.strip())]
    is_list = len(parts) > 1 and all(0 < len(part.split()) <= 2 for part in parts) and "{" not in text
    return parts if is_list else []


def _boolean_as_number(site: Site) -> Problem | None:
    if "boolean" in site.shape.types and site.token in ("0", "1"):
        token = show(site.token == "1")
        return _mismatch(site, "wrong-type", site.replaced(f"Change {site.name} to {token}", "guess", token))
    return None


_CAUSES: tuple[Callable[[Site], Problem | None], ...] = (
    _stringified_container,
    _not_arguments,
    nothing_meant,
    _stringified_scalar,
    _array_of_one,
    _array_as_object,
    _scalar_for_array,
    _boolean_as_number,
    _string_expected,
)
