"""Tokens in, tokens out: model folders, tokenizers, devices and CTranslate2."""
