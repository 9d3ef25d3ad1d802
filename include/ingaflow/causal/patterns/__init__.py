"""The method of Sakaji, Sakai and Masuyama (2015): an SVM sentence filter, clues, and Patterns A to E."""

from ingaflow.causal.patterns.extractor import PatternExtractor

__all__ = ["PatternExtractor"]
