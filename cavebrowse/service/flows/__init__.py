"""Recording a session's steps, and replaying them."""
