"""A Hugging Face encoder whose lower half is frozen, and so is run only once for each sentence."""

from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from ingaflow.errors import IngaflowError


class Encoded(NamedTuple):
    """One sentence between its two special tokens."""

    ids: Tensor
    ends: list[int]  # where each token but those two ends in the text
    lower: Tensor  # the frozen half's output


class Encoder:
    def __init__(self, name: str) -> None:
        from transformers import AutoModel, AutoTokenizer

        try:
            self._tokenizer = AutoTokenizer.from_pretrained(name)
            self.model = AutoModel.from_pretrained(name).float().requires_grad_(False)
        except (OSError, ValueError) as error:
            raise IngaflowError(f"cannot load the encoder {name}: {str(error).splitlines()[0]}") from error
        depth = self.model.config.num_hidden_layers
        stacks = [each for each in self.model.modules() if isinstance(each, nn.ModuleList) and len(each) == depth]
        if not stacks or depth < 2:
            raise IngaflowError(f"{name} has no stack of separate layers, so its lower half cannot be frozen")
        self._lower, self.upper = stacks[0][: depth // 2], stacks[0][depth // 2 :].requires_grad_(True)
        self.width: int = self.model.config.hidden_size
        self._longest = min(self._tokenizer.model_max_length, self.model.config.max_position_embeddings - 2)
        self._returns_tuple = False

    def encode(self, text: str) -> Encoded:
        tokenizer = self._tokenizer
        tokens = tokenizer(text, truncation=True, max_length=self._longest, return_offsets_mapping=tokenizer.is_fast)
        ids = torch.tensor(tokens["input_ids"])
        if tokenizer.is_fast:
            ends = [end for _, end in tokens["offset_mapping"][1:-1]]
        else:
            ends = piece_ends(text, tokenizer.tokenize(text)[: len(ids) - 2])
        outputs: list[Any] = []
        with self._lower[-1].register_forward_hook(lambda _, __, output: outputs.append(output)), torch.no_grad():
            self.model.eval()(input_ids=ids[None])
        self._returns_tuple = isinstance(outputs[0], tuple)
        return Encoded(ids, ends, (outputs[0][0] if self._returns_tuple else outputs[0])[0])

    def finish(self, batch: list[Encoded]) -> Tensor:
        """The last layer's output. The whole model runs, but its lower layers only repeat what they gave before."""
        lower = pad_sequence([each.lower for each in batch], batch_first=True)
        ids = pad_sequence([each.ids for each in batch], batch_first=True, padding_value=self._tokenizer.pad_token_id)
        mask = pad_sequence([torch.ones_like(each.ids) for each in batch], batch_first=True)
        for layer in self._lower:
            layer.forward = lambda *_, **__: (lower, None) if self._returns_tuple else lower
        try:
            return self.model(input_ids=ids, attention_mask=mask).last_hidden_state
        finally:
            for layer in self._lower:
                del layer.forward


def piece_ends(text: str, pieces: list[str]) -> list[int]:
    """Offsets for a tokenizer that gives none, as Tohoku's does not. An unknown word counts as one character."""
    text, ends, end = text.lower(), [], 0
    for piece in pieces:
        surface = piece.removeprefix("##").removeprefix("▁").lower()
        start = text.find(surface, end)
        end = start + len(surface) if start >= 0 else min(end + 1, len(text))
        ends.append(end)
    return ends
