"""What secrets look like in plain text. Every pattern runs in linear time."""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from inspector.model.text import Span

EMAIL = "e-mail address"
HOME = "home folder's name"
NUMBER = "number under a secret key"


class Hit(NamedTuple):
    span: Span
    kind: str
    quoted: bool = False  # its end is a closing quote, which only the escape layer that it belongs to shows truly


# Group 1, where there is one, is the secret. Prefixes are the providers' own, as they publish them.
_SHAPES = {
    "private key": r"-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----(?:[\w+/=:,\s]|-(?!----)|\\+[nr/])*+"
    r"(?:-----END [A-Z0-9 ]{0,40}-----)?",
    "JWT": r"eyJ(?<![\w-]eyJ)[\w-]{8,}+\.[\w-]{4,}+\.[\w-]*+",
    "Anthropic key": r"sk-ant-[\w-]{16,}+",
    "API key": r"(?:sk-|gsk_|xai-|pplx-|csk-|nvapi-|tvly-|fw_|r8_|pcsk_|lsv2_|ctx7sk-)"
    r"(?=[\w-]{0,60}[A-Z0-9])[\w-]{20,}+",
    "GitHub token": r"(?:gh[pousr]_[A-Za-z0-9]{20,}+|github_pat_\w{20,}+)",
    "GitLab token": r"gl(?:pat|dt|rt|ptt)-[\w.-]{18,}+",
    "AWS key id": r"(?:AKIA|ASIA|ABIA|ACCA)[A-Z0-9]{16}\b",
    "Bedrock key": r"(?:ABSK|bedrock-api-key-)[A-Za-z0-9+/=]{30,}+",
    "Google key": r"(?:AIza[\w-]{30,}+|ya29\.[\w.-]{20,}+|GOCSPX-[\w-]{20,}+)",
    "Slack token": r"(?:xox[abeprs]|xapp)-[\w-]{10,}+",
    "webhook secret": r"(?:hooks\.slack\.com/services|discord(?:app)?\.com/api/webhooks)/([\w/-]{20,}+)",
    "Stripe key": r"(?:[rs]k_(?:live|test)|whsec)_[A-Za-z0-9]{16,}+",
    "Hugging Face token": r"hf_[A-Za-z0-9]{28,}+",
    "package registry token": r"(?:npm_[A-Za-z0-9]{30,}+|pypi-[\w-]{50,}+|dckr_pat_[\w-]{20,}+)",
    "service token": r"(?:(?:ntn_|secret_|lin_api_|sbp_|shp(?:at|ss)_|do[opr]_v1_|sntry[su]_|dapi)[A-Za-z0-9]{30,}+"
    r"|(?:SG|hvs)\.[\w.-]{30,}+|ATATT[\w=-]{40,}+)",
    "bearer token": r"[Bb]earer +((?=[\w.~+/=-]{0,60}[0-9_-])[\w.~+/=-]{8,}+)",
    "password in a URL": r"://[^\s:/@\"'\\]{0,200}+:([^\s/\"'\\]{1,300})@",
    "key in a URL": r"[?&](?:key|sig|signature|code|X-Amz-Signature|X-Goog-Signature)=([\w.%~+/-]{16,}+)",
    "password for curl": r"curl\b[^\n]{0,300}?\s(?:-u|--user)[ =]?[\"']?[^\s:\"']{0,100}+:([^\s\"'\\]++)",
    "cookie": r"(?:-b|--cookie) \$?[\"']([\w.-]{1,80}=[^\"'\n\\]++)",
    EMAIL: r"(?<![\w.+%-])[\w.+-]{1,64}+@[A-Za-z0-9-]{1,63}+(?:\.[A-Za-z0-9-]{1,63}){0,5}\.[A-Za-z]{2,24}\b",
}
_SHAPE_PATTERNS = {kind: re.compile(shape) for kind, shape in _SHAPES.items()}
_HOME = re.compile(r"(?:(?<![\w.])(?:/home/|/Users/)|[A-Za-z]:\\+Users\\+|(?<=/)--?(?:home|Users)-)([\w.]{1,64}+)")

_SECRET_WORD = re.compile(
    r"(?:pass(?:word|wd|phrase|code)s?|pwd|(?<=[_.-])pass|(?<![a-z])(?:pin|otp|cvv)|secrets?(?:[_-]?key(?:[_-]?base)?)?"
    r"|token|(?:api|access|private|signing|encryption|license|account|subscription|master|client)[_-]?(?:keys?|tokens)"
    r"|(?<=[A-Z0-9]_)(?-i:KEY)|credentials?|auth(?:orization)?|cookies?|jwt)(?:[_-]?(?:value|hash|\d{1,2}))?(?![\w-])",
    re.IGNORECASE,
)
_HARMLESS_KEY = re.compile(
    r"(?:page|next|continuation|cursor|progress|sync|stop|[be]os|pad|unk|max|num|first)[_-]?token$", re.IGNORECASE
)
_DOUBLE = r'"(?P<quoted>(?:[^"\\]|\\.)*+)'  # no closing quote is needed: the text may be cut off
_SINGLE = r"""'(?P<quoted>(?:[^'"\\\n]|\\.|"(?![,:}\]]))*+)"""
_BARE = r"""(?P<bare>[^\s"'`\\&,;(){}\[\]<>]++)(?![(\[])"""
_TAGGED = r'(?P<bare>[^<\s\\"][^<\n\\"]{0,200}+)(?=\s*+</)'
_PAIRED = r"""["']\s*+,\s*+(?:["']?value["']?\s*+:\s*+(?:\{\s*+"stringValue"\s*+:\s*+)?)"""
# What may follow a secret-sounding key, up to its value.
_VALUES = [
    re.compile(lead + value, re.DOTALL)
    for lead, values in (
        (r"""["']\]?\s*+(?::|=>?)\s*+""", (_DOUBLE, _SINGLE, _BARE)),
        (_PAIRED, (_DOUBLE, _SINGLE)),
        (r"""[ \t]*+[:=][ \t]*+(?!["'][,:}\]])""", (_DOUBLE, _SINGLE)),
        (r"=", (_BARE,)),
        (r"""(?:["']?(?: string="true")?>|</arg_key>\s*+<arg_value>)\s*+""", (_TAGGED,)),
    )
    for value in values
]
_HEADER_VALUE = re.compile(r""":[ \t]*+(?P<bare>[^\s"'\\{\[](?:[^\r\n"'\\]|(?<==)"[^\s",]*+")*+)""")
_LOOSE_VALUE = re.compile(r"(?:[ \t]*+[:=][ \t]*+|(?P<flag> +))" + _BARE + r"(?P<alone>[ \t]*+(?:[\r\n\"']|\Z))?")
_FLAG_VALUE = re.compile(r"""(?:["']\s*+,\s*+| +)["'](?P<quoted>[^"'\\\n,:}\]-][^"'\\\n]*+)""")
_LIST = re.compile(r"""["']?\s*+[:=]\s*+\[([^\[\]]{1,20000}+)""")
_LISTED = re.compile(r"""["']value["']\s*+:\s*+["']([^"'\n]++)""")
_LISTED_STRING = re.compile(r"""(["'])((?:(?!\1)[^\\\n]|\\.)++)\1""")
_SCHEME = re.compile(r"(?:bearer|basic|token|digest|bot|negotiate|apikey) +", re.IGNORECASE)
_NO_SECRET = re.compile(
    r"true|false|null|none|nil|undefined|str(?:ing)?|int(?:eger)?|number|bool(?:ean)?|object|array|any|required|optional"
    r"|allow|ask|deny|include|omit|bearer|basic|\$\{[^}]*\}|(?-i:\$[A-Z_]+)|\{\{.*\}\}|<[^>]*>|[*x.…]*|redacted-\d+",
    re.IGNORECASE,
)


def find_secrets(text: str, unwanted: Collection[str]) -> Iterator[Hit]:
    """In one layer of text, but for the `unwanted` kinds. Hits may overlap."""
    for kind, pattern in _SHAPE_PATTERNS.items():
        for found in pattern.finditer(text) if kind not in unwanted else ():
            # Tested here, because a pattern that starts with a lookbehind is ten times slower.
            inside_a_word = found.start() > 0 and text[found.start() - 1 : found.start() + 1].isalnum()
            if not inside_a_word and not _NO_SECRET.fullmatch(found[pattern.groups]):
                yield Hit(Span(*found.span(pattern.groups)), kind)
    for found in _HOME.finditer(text) if HOME not in unwanted else ():
        yield Hit(Span(*found.span(1)), HOME)
    for word in _SECRET_WORD.finditer(text):
        yield from _values_of_key(text, word)


def is_secret_word(text: str) -> bool:
    return _SECRET_WORD.fullmatch(text) is not None


def _values_of_key(text: str, word: re.Match[str]) -> Iterator[Hit]:
    prefix = re.search(r"[\w.-]*\Z", text[max(0, word.start() - 40) : word.start()])
    key = (prefix[0] if prefix else "") + word[0]
    if _HARMLESS_KEY.search(key):
        return
    kind = f"value of {key}"
    if listed := _LIST.match(text, word.end()):
        pattern = _LISTED if "{" in listed[1] else _LISTED_STRING
        for item in pattern.finditer(text, *listed.span(1)):
            yield Hit(Span(*item.span(pattern.groups)), kind, quoted=True)
    elif found := _value_after(text, word.end(), key):
        group = "quoted" if "quoted" in found.re.groupindex else "bare"
        start, end = found.span(group)
        if scheme := _SCHEME.match(text, start, end):
            start = scheme.end()
        value = text[start:end]
        if not _is_harmless(key.lower(), value):
            yield Hit(Span(start, end), NUMBER if group == "bare" and value.isdecimal() else kind, group == "quoted")


def _is_harmless(key: str, value: str) -> bool:
    if key.endswith(("token", "credential", "credentials", "auth")) and len(value) < 6:
        return True  # a word of a text, or the name of a method
    if key.endswith(("pwd", "credential", "credentials")) and value.startswith(("/", "~/", "./")):
        return True  # where they are kept
    return _NO_SECRET.fullmatch(value) is not None


def _value_after(text: str, position: int, key: str) -> re.Match[str] | None:
    for pattern in _VALUES:
        if found := pattern.match(text, position):
            return found
    if key.startswith("--") and (found := _FLAG_VALUE.match(text, position)):
        return found
    header = _HEADER_VALUE.match(text, position) if key.lower().endswith(("authorization", "cookie")) else None
    if header and (_SCHEME.match(header["bare"]) or "=" in header["bare"]):
        return header
    found = _LOOSE_VALUE.match(text, position)
    if found is None or (found["flag"] and not key.startswith("--")):
        return None
    # Prose has "token: the one to use". A secret stands alone, or has a digit.
    return found if found["flag"] or found["alone"] is not None or re.search(r"\d", found["bare"]) else None
