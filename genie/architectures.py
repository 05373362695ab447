"""The names of the models and of their variants, as options and manifests spell them."""

from typing import Literal

Architecture = Literal["t5", "lstm", "tagger", "summarunner", "bertsumext", "nli"]
SUMMARISERS = ("summarunner", "bertsumext")
RankerKind = Literal["tfidf", "summarunner", "bertsumext"]
# read-once: the encoder reads the text alone and the field starts the decoder, so all fields share
# one encoding. per-field: the encoder reads the field too, which suits fields never trained on.
Layout = Literal["read-once", "per-field", "joint"]
AttentionKind = Literal["dot", "additive", "none"]
# How the NLI model makes one vector of a sentence.
Pooling = Literal["attention", "mean"]
# The numbers in which T5 multiplies.
Dtype = Literal["int8", "bf16", "fp32"]
