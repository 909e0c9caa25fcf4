"""`mailbox`: a second CPU that owns a `dma` core and the keys."""
