"""The steps of a ranking. Each is a function of typed values; `cnatar.pipeline` alone knows their order."""
