"""Messages for those who have no command line. A message is its cause and then its remedies, parted by semicolons."""

import re

_COMMAND = re.compile(r"(?<![\w-])--[a-z][a-z-]*|`(?:cnatar|pip) |pip install")
_IN_BROWSER = {
    "--encoding": "save it as UTF-8 and choose it again",
    "--text-field": "choose the column that holds the text",
    "--input-format": "if it is plain text, paste it",
    "--max-megabytes": "send less at a time",
}
_IN_REQUEST = {"--encoding": "the Content-Type's charset", "--sentences": "n"}
_OPTIONS = ("--text-field", "--query-field", "--query", "--percent", "--words", "--tokens", "--tokenizer", "--per")


def for_browser(message: str) -> str:
    cause, *remedies = message.split("; ")
    for place, remedy in enumerate(remedies):
        if command := _COMMAND.search(remedy):
            remedies[place] = _IN_BROWSER.get(command[0], "whoever runs this server can change that")
    return "; ".join(dict.fromkeys([cause, *remedies]))


def for_program(message: str) -> str:
    """With a request's names for the options that it has."""
    names = _IN_REQUEST | {option: option[2:].replace("-", "_") for option in _OPTIONS}
    return _COMMAND.sub(lambda command: names.get(command[0], command[0]), message)
