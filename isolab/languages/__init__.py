"""Compare languages fairly: equal samples, and what a tokenizer makes of each language."""

from isolab.languages.protocol import TOKENS, UNKNOWN_LIMIT, declaration, score_language, script_of
from isolab.languages.samples import PER_TEXT, equal_sample, score_sample
from isolab.languages.tokenizers import tokenization

__all__ = [
    "PER_TEXT",
    "TOKENS",
    "UNKNOWN_LIMIT",
    "declaration",
    "equal_sample",
    "score_language",
    "score_sample",
    "script_of",
    "tokenization",
]
