"""The players' page. Internal: docs/playing.md describes what is public."""
