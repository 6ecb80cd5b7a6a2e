"""ELMo's architecture: a character CNN, highways, and stacked projected LSTMs in each direction.

Sizes come from a dictionary in the form of the official options.json.
"""

from collections.abc import Sequence
from typing import Any, TypeAlias

import torch
from torch import Tensor, nn

#: Ids 0 to 255 are UTF-8 bytes. A sentence's two markers are words of one "byte" each.
SENTENCE_START, SENTENCE_END, WORD_START, WORD_END, PADDING = range(256, 261)

State: TypeAlias = tuple[Tensor, Tensor]


class Highway(nn.Module):
    """A gate chooses, for each dimension, between a transformed input and the input itself."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self.gate, self.transform = nn.Linear(size, size), nn.Linear(size, size)
        nn.init.constant_(self.gate.bias, -2)  # begin by letting the input through

    def forward(self, x: Tensor) -> Tensor:
        gate = self.gate(x).sigmoid()
        return gate * self.transform(x).relu() + (1 - gate) * x


class CharacterCnn(nn.Module):
    """One vector for each word, from its spelling alone."""

    def __init__(self, options: dict[str, Any], size: int) -> None:
        super().__init__()
        depth, filters = options["embedding"]["dim"], options["filters"]
        features = sum(count for _, count in filters)
        self.characters = nn.Embedding(PADDING + 1, depth)
        self.filters = nn.ModuleList(nn.Conv1d(depth, count, width) for width, count in filters)
        self.activation = {"relu": torch.relu, "tanh": torch.tanh}[options["activation"]]
        self.highways = nn.Sequential(*(Highway(features) for _ in range(options["n_highway"])))
        self.projection = nn.Linear(features, size) if features != size else nn.Identity()

    def forward(self, spellings: Tensor) -> Tensor:
        """(words, characters) ids -> (words, size)."""
        x = self.characters(spellings).transpose(1, 2)
        best_matches = torch.cat([conv(x).amax(dim=2) for conv in self.filters], dim=1)
        return self.projection(self.highways(self.activation(best_matches)))


class ProjectedLstm(nn.Module):
    """An LSTM with a large cell and a small output. torch's own cannot clip them, as ELMo does."""

    def __init__(self, options: dict[str, Any]) -> None:
        super().__init__()
        self.size, self.cells = options["projection_dim"], options["dim"]
        self.cell_clip = options.get("cell_clip") or torch.inf
        self.output_clip = options.get("proj_clip") or torch.inf
        self.gates = nn.Linear(2 * self.size, 4 * self.cells)
        self.projection = nn.Linear(self.cells, self.size, bias=False)

    def forward(self, inputs: Tensor, state: State | None = None) -> tuple[Tensor, State]:
        """(sentences, words, size) -> the same shape, and the state after the last position."""
        zeros = inputs.new_zeros
        output, cell = state or (zeros(len(inputs), self.size), zeros(len(inputs), self.cells))
        outputs = []
        for word in inputs.unbind(dim=1):
            write, candidate, keep, read = self.gates(torch.cat([word, output], 1)).chunk(4, 1)
            cell = (keep + 1).sigmoid() * cell + write.sigmoid() * candidate.tanh()
            cell = cell.clamp(-self.cell_clip, self.cell_clip)
            output = self.projection(read.sigmoid() * cell.tanh())
            output = output.clamp(-self.output_clip, self.output_clip)
            outputs.append(output)
        return torch.stack(outputs, dim=1), (output, cell)


class Elmo(nn.Module):
    """Layer 0 is a word's vector twice; each higher layer is its two directions side by side."""

    def __init__(self, options: dict[str, Any], dropout: float = 0) -> None:
        super().__init__()
        self.options, lstm = options, options["lstm"]
        self.size = lstm["projection_dim"]
        self.word_length = options["char_cnn"]["max_characters_per_token"]
        self.words = CharacterCnn(options["char_cnn"], self.size)
        self.directions = nn.ModuleList(
            nn.ModuleList(ProjectedLstm(lstm) for _ in range(lstm["n_layers"])) for _ in range(2)
        )
        self.dropout = nn.Dropout(dropout)

    def spell(self, word: str | int) -> list[int]:
        """The character ids of a word, or of SENTENCE_START or SENTENCE_END."""
        inside = [word] if isinstance(word, int) else word.encode()[: self.word_length - 2]
        return [WORD_START, *inside, WORD_END] + [PADDING] * (self.word_length - 2 - len(inside))

    def forward(self, sentences: Sequence[Sequence[str | int]]) -> list[Tensor]:
        """Lists of words and markers -> each layer's (sentence, position, 2 * size) tensor.

        Every sentence starts from a state of zero. The original code carries the state over from
        the sentence before.
        """
        device = self.words.characters.weight.device
        types: dict[str | int, int] = {}
        rows = [[types.setdefault(word, len(types)) for word in words] for words in sentences]
        longest = max(map(len, rows))
        ids = torch.tensor([row + [0] * (longest - len(row)) for row in rows], device=device)
        spellings = torch.tensor([self.spell(word) for word in types], device=device)
        vectors = nn.functional.embedding(ids, self.words(spellings))

        # Reverse each sentence and leave its padding at the end, where it is read last.
        places = torch.arange(longest, device=device)
        lengths = torch.tensor([len(row) for row in rows], device=device)[:, None]
        mirror = torch.where(places < lengths, lengths - 1 - places, places)[..., None]
        forwards = self._read(0, vectors)
        backwards = self._read(1, vectors.take_along_dim(mirror, dim=1))
        return [
            torch.cat([left, right.take_along_dim(mirror, dim=1)], dim=2)
            for left, right in zip(forwards, backwards, strict=True)
        ]

    def _read(self, direction: int, vectors: Tensor) -> list[Tensor]:
        layers = [vectors]
        for depth, lstm in enumerate(self.directions[direction].children()):
            outputs, _ = lstm(self.dropout(layers[-1]))
            skip = depth > 0 and self.options["lstm"].get("use_skip_connections")
            layers.append(outputs + layers[-1] if skip else outputs)
        return layers


class ScalarMix(nn.Module):
    """gamma times a softmax-weighted sum of layers. A task learns the weights and gamma."""

    def __init__(self, layers: int = 3) -> None:
        super().__init__()
        self.scores, self.gamma = nn.Parameter(torch.zeros(layers)), nn.Parameter(torch.ones(()))

    @property
    def weights(self) -> Tensor:
        return self.scores.softmax(dim=0)

    def forward(self, layers: Sequence[Tensor] | Tensor) -> Tensor:
        if len(layers) != len(self.scores):
            raise ValueError(f"This mixes {len(self.scores)} layers, but got {len(layers)}.")
        return self.gamma * torch.stack(list(layers), dim=-1) @ self.weights
