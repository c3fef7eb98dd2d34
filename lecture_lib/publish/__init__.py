"""The reading edition: the chapters as a static website that needs no kernel and no network."""
