"""The figure style and the report page, shared by both tasks."""
