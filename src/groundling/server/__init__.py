"""The HTTP server: the shim's routes, served without the shim."""

EXAMPLE = {"messages": [{"role": "USER", "content": "What is the chain rule?"}]}
