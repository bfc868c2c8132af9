"""Regular expressions that compile on first use.

Compiling all of them takes about as long as loading the model, and plain text needs few.
"""

import re
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:

    class Pattern(re.Pattern[str]):  # type: ignore[misc]
        def __init__(self, pattern: str) -> None: ...

else:

    class Pattern:
        def __init__(self, pattern: str) -> None:
            self.pattern = pattern

        def __getattr__(self, name: str) -> Any:
            method = getattr(re.compile(self.pattern), name)
            setattr(self, name, method)
            return method
