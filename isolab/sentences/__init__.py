"""Sentence vectors, and two tasks to score them on."""

from isolab.sentences.tasks import pair_cosines, retrieval_scores, sts_scores
from isolab.sentences.vectors import read_sentences, select_texts, sentence_vectors

__all__ = [
    "pair_cosines",
    "read_sentences",
    "retrieval_scores",
    "select_texts",
    "sentence_vectors",
    "sts_scores",
]
