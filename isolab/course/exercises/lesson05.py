"""Exercises of 05_bert_and_gpt2."""

from collections.abc import Callable, Collection
from functools import partial

import numpy as np

from isolab.course.exercise import Exercise


def _wordpiece(
    word: str,
    vocabulary: Collection[str],
    *,
    choose: Callable = max,
    keep_start: bool = False,
    prefix: str = "##",
) -> list[str]:
    pieces: list[str] = []
    while word:
        mark = prefix if pieces else ""
        ends = [end for end in range(1, len(word) + 1) if mark + word[:end] in vocabulary]
        if not ends:
            return [*pieces, "[UNK]"] if keep_start else ["[UNK]"]
        pieces.append(mark + word[: choose(ends)])
        word = word[choose(ends) :]
    return pieces


def _softmax(scores: np.ndarray, axis: int | None = 1) -> np.ndarray:
    powers = np.exp(scores - scores.max(axis=axis, keepdims=True))
    return powers / powers.sum(axis=axis, keepdims=True)


def _scores(queries: np.ndarray, keys: np.ndarray) -> np.ndarray:
    return queries @ keys.T / np.sqrt(keys.shape[1])


def _hide_future(scores: np.ndarray) -> np.ndarray:
    return np.where(np.tri(len(scores)), scores, -np.inf)


_VOCABULARY = {"o", "owl", "let", "##w", "##l", "##e", "##t", "##et", "##s"}
_TOY = np.array([[2.0, 0], [0, 2], [1, 1]])
_NO_AXIS = "Your whole matrix adds up to 1. Each row should: give softmax axis=1."
_RANDOM = np.random.default_rng(0).normal(size=(3, 5, 4))

EXERCISES = {
    "wordpiece": Exercise(
        _wordpiece,
        {
            f'"{word}"': (word, _VOCABULARY)
            for word in ("owl", "owlets", "lets", "owly", "wet", "owlowl")
        },
        [
            (
                partial(_wordpiece, choose=min),
                "You take the shortest match. Try the longest first.",
            ),
            (
                partial(_wordpiece, keep_start=True),
                'If any part cannot be matched, the whole word becomes ["[UNK]"].',
            ),
            (
                partial(_wordpiece, prefix=""),
                'Every piece after the first is looked up with "##" in front.',
            ),
            (
                lambda word, vocabulary: [p.lstrip("#") for p in _wordpiece(word, vocabulary)],
                'The cuts are right. Keep the "##" on the pieces that you return.',
            ),
        ],
    ),
    "attention": Exercise(
        lambda q, k, v: _softmax(_scores(q, k)) @ v,
        {
            "river, money and bank": (_TOY, _TOY, _TOY),
            "five tokens with different queries, keys and values": tuple(_RANDOM),
        },
        [
            (lambda q, k, v: _softmax(q @ k.T) @ v, "Divide the scores by the square root of d."),
            (
                lambda q, k, v: _softmax(q @ k.T / np.sqrt(len(k))) @ v,
                "d is the number of columns, not the number of tokens.",
            ),
            (
                lambda q, k, v: _softmax(_scores(q, k), axis=0) @ v,
                "Your columns add up to 1. Each row should: take the softmax along axis=1.",
            ),
            (
                lambda q, k, v: _softmax(_scores(k, q)) @ v,
                "Queries and keys have changed places: row i belongs to query i.",
            ),
            (
                lambda q, k, v: _softmax(_scores(q, k)),
                "Those are the weights. Use them to average the values.",
            ),
            (lambda q, k, v: _softmax(_scores(q, k), axis=None) @ v, _NO_AXIS),
            (
                lambda q, k, v: _softmax(q @ k.T / k.shape[1]) @ v,
                "You divide by d. Divide by its square root.",
            ),
            (
                lambda q, k, v: _softmax(_scores(q, k)) @ k,
                "You average the keys. Average the values.",
            ),
            (lambda q, k, v: _scores(q, k) @ v, "Turn the scores into weights with a softmax."),
        ],
    ),
    "causal_weights": Exercise(
        lambda scores: _softmax(_hide_future(scores)),
        {
            "three tokens with equal scores": (np.ones((3, 3)),),
            "three tokens, with some scores of 0": (_TOY @ _TOY.T,),
            "five tokens": (_scores(_RANDOM[0], _RANDOM[1]),),
        },
        [
            (
                lambda scores: _softmax(np.tril(scores)),
                "A score of 0 still gets weight, since exp(0) is 1. Use -np.inf.",
            ),
            (
                lambda scores: np.tril(_softmax(scores)),
                "Your rows no longer add up to 1. Mask before the softmax.",
            ),
            (
                lambda scores: _softmax(_hide_future(scores.T).T),
                "You hide the past. Row i should keep columns 0 to i.",
            ),
            (lambda scores: _softmax(_hide_future(scores), axis=None), _NO_AXIS),
            (
                lambda scores: _softmax(_hide_future(scores), axis=0),
                "Your columns add up to 1. Each row should: take the softmax along axis=1.",
            ),
            (
                lambda scores: _softmax(np.where(np.tri(len(scores), k=-1), scores, -np.inf)),
                "A token may look at itself: keep the diagonal.",
            ),
            (
                lambda scores: _softmax(np.where(np.tril(scores), scores, -np.inf)),
                "You also hide earlier tokens whose score happens to be 0. Mask by position.",
            ),
        ],
    ),
}
