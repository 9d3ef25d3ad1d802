"""The default extractor: a small recurrent network over phrases, run by ONNX Runtime."""

from ingaflow.causal.tagger.extractor import TaggerExtractor

__all__ = ["TaggerExtractor"]
