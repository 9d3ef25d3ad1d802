"""Takano et al.'s two models of factor spans, Simple BERT and BERT + BiLSTM, for comparison with the tagger."""
