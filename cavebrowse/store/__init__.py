"""CCR, the recovery store: originals by handle."""

from cavebrowse.store.ccr import Store, Stored
from cavebrowse.store.database import StoreError
from cavebrowse.store.settings import open_store

__all__ = ["Store", "StoreError", "Stored", "open_store"]
