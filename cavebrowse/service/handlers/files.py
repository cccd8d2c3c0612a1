"""Files that the caller asks for: private, and written whole or not at all."""

from cavebase.files import read_whole, write_private

__all__ = ["read_whole", "write_private"]
