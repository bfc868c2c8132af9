PUBLISHED_TAGS = {"sahidic": "з", "bohairic": "б"}
HINT_MARKERS = ("<term>", "<means>", "</term>")
