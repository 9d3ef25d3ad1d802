"""Labelled pages about fictional insurers, generated from the wording in this folder."""
