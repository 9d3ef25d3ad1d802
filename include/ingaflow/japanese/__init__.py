"""Japanese text: normalising, sentences, tokens, bunsetsu, dates and company codes."""
