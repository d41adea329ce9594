"""Every assistant through each way in, and each command, on small and on ten times larger inputs."""
