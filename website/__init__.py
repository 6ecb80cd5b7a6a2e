"""The course as static HTML. `make site` builds it."""
